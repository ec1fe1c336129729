using System.Numerics;
using System.Runtime.InteropServices;

namespace Patchcue;

// The functions of patchcue.h that say how a voice reaches the listener, and on what that hears it.
internal static unsafe partial class Native
{
    [LibraryImport(Library)]
    public static partial Result patchcue_set_listener_pose(Id audio, Vector3 position, Vector3 right, Vector3 forward, Vector3 up, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_jump_listener_pose(Id audio, Vector3 position, Vector3 right, Vector3 forward, Vector3 up, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_blend(Id audio, string snapshot, float weight, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_set_facing(Id voice, Vector3 direction, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_set_occlusion(Id voice, float amount, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_voice_set_bus(Id voice, string bus, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_voice_set_send(Id voice, string bus, float gain, double at);

    [LibraryImport(Library)]
    public static partial Unheard patchcue_voice_why_unheard(Id voice);

    [LibraryImport(Library)]
    public static partial Speakers patchcue_speakers(Id audio);

    [LibraryImport(Library)]
    public static partial Result patchcue_set_speakers(Id audio, Speakers speakers);

    [LibraryImport(Library)]
    public static partial Result patchcue_each_device(delegate* unmanaged[Cdecl]<nint, Device*, void> callback, nint user);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_set_device(Id audio, string? id);
}
