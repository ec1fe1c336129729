using System.Runtime.InteropServices;

namespace Patchcue;

// The functions of patchcue.h for recordings, the tempo clock and events.
internal static unsafe partial class Native
{
    [LibraryImport(Library)]
    public static partial double patchcue_next_beats(float beats);

    [LibraryImport(Library)]
    public static partial double patchcue_beat(Id audio);

    [LibraryImport(Library)]
    public static partial Result patchcue_set_tempo(Id audio, Tempo tempo, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_bus_set_tempo(Id audio, string bus, Tempo tempo, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_recording_info(Id audio, string cue, out RecordingInfo info);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_each_marker(Id audio, string cue, delegate* unmanaged[Cdecl]<nint, byte*, double, void> callback, nint user);

    [LibraryImport(Library)]
    public static partial Result patchcue_each_event(Id audio, delegate* unmanaged[Cdecl]<void*, Event*, void> callback, void* user);

    [LibraryImport(Library)]
    public static partial Result patchcue_read_ahead(Id audio);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_fade_out(Id voice, float seconds, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_seek(Id voice, double seconds, double at);

    [LibraryImport(Library)]
    public static partial double patchcue_voice_playhead(Id voice);

    [LibraryImport(Library)]
    public static partial double patchcue_voice_length(Id voice);
}
