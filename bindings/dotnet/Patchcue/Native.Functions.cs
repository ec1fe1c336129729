using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[assembly: DisableRuntimeMarshalling]

namespace Patchcue;

// The functions of patchcue.h. Short strings are converted on the stack.
internal static unsafe partial class Native
{
    private const string Library = "patchcue_c";
    private const StringMarshalling Utf8 = StringMarshalling.Utf8;

    [LibraryImport(Library)]
    public static partial Settings patchcue_default_settings_2();

    [LibraryImport(Library)]
    public static partial Result patchcue_create(in Settings settings, out Id audio);

    [LibraryImport(Library)]
    public static partial Result patchcue_start(in Settings settings, out Id audio);

    [LibraryImport(Library)]
    public static partial Result patchcue_destroy(Id audio);

    [LibraryImport(Library)]
    public static partial byte* patchcue_error();

    [LibraryImport(Library)]
    public static partial Result patchcue_set_suspended(Id audio, byte isSuspended);

    [LibraryImport(Library)]
    public static partial double patchcue_now(Id audio);

    [LibraryImport(Library)]
    public static partial Result patchcue_stats(Id audio, out Stats stats);

    [LibraryImport(Library)]
    public static partial byte patchcue_has_device(Id audio);

    [LibraryImport(Library)]
    public static partial Result patchcue_output(Id audio, delegate* unmanaged[Cdecl]<nint, byte*, void> callback, nint user);

    [LibraryImport(Library)]
    public static partial Result patchcue_fill(Id audio, Span<float> samples, nuint frames, uint channels);

    [LibraryImport(Library)]
    public static partial Result patchcue_fill_i16(Id audio, Span<short> samples, nuint frames, uint channels);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_load(Id audio, string folder);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_unload(Id audio, string folder);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_load_files(Id audio, string bank, File* files, nuint count);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_unload_files(Id audio, string bank);

    [LibraryImport(Library)]
    public static partial Result patchcue_start_recording(Id audio);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_finish_recording(Id audio, string path);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_open_link(
        Id audio, string? address, string? key, delegate* unmanaged[Cdecl]<nint, byte*, void> callback, nint user);

    [LibraryImport(Library)]
    public static partial Result patchcue_close_link(Id audio);

    [LibraryImport(Library)]
    public static partial Result patchcue_each_cue(Id audio, delegate* unmanaged[Cdecl]<nint, byte*, void> callback, nint user);

    [LibraryImport(Library)]
    public static partial Result patchcue_each_notice(Id audio, delegate* unmanaged[Cdecl]<nint, byte*, void> callback, nint user);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_each_trigger(Id audio, string cue, delegate* unmanaged[Cdecl]<nint, byte*, void> callback, nint user);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_each_param(Id audio, string cue, delegate* unmanaged[Cdecl]<nint, Param*, void> callback, nint user);

    [LibraryImport(Library)]
    public static partial Play patchcue_default_play_2();

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_play(Id audio, string cue, in Play play, out Id voice);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_set_global(Id audio, string param, float number, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_choose_global(Id audio, string param, string choice, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_set_listener(Id audio, Vector3 position, Vector3 right, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_jump_listener(Id audio, Vector3 position, Vector3 right, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_set_listener_velocity(Id audio, Vector3 velocity, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_set_snapshot(Id audio, string? snapshot, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_stop_all(Id audio, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_bus_set_gain(Id audio, string bus, float gain, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_bus_set_muted(Id audio, string bus, byte isMuted, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_bus_set_paused(Id audio, string bus, byte isPaused, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_bus_set(Id audio, string bus, string param, float number, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_bus_choose(Id audio, string bus, string param, string choice, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_bus_end_tails(Id audio, string bus, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial float patchcue_bus_level(Id audio, string bus);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_voice_set(Id voice, string param, float number, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_voice_choose(Id voice, string param, string choice, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_voice_glide(Id voice, string param, float number, float seconds, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_voice_glide_to(Id voice, string preset, float seconds, double at);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_voice_trigger(Id voice, string trigger, float velocity, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_set_gain(Id voice, float gain, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_fade(Id voice, float gain, float seconds, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_set_pan(Id voice, float pan, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_set_pitch(Id voice, float semitones, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_set_position(Id voice, Vector3 position, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_jump_to(Id voice, Vector3 position, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_set_velocity(Id voice, Vector3 velocity, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_set_paused(Id voice, byte isPaused, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_release(Id voice, double at);

    [LibraryImport(Library)]
    public static partial Result patchcue_voice_stop(Id voice, double at);

    [LibraryImport(Library)]
    public static partial VoiceState patchcue_voice_state(Id voice);

    [LibraryImport(Library)]
    public static partial float patchcue_voice_level(Id voice);

    [LibraryImport(Library)]
    public static partial ulong patchcue_voice_seed(Id voice);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Result patchcue_load_reader(Id audio, string bank, ReadOnlySpan<nint> paths, nuint count, in Reader reader);
}
