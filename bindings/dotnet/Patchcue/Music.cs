using System.Runtime.InteropServices;

namespace Patchcue;

/// <summary>The pace of the tempo clock.</summary>
/// <param name="Bpm">Beats a minute, from 1 to 1,000.</param>
/// <param name="Beats">Beats in a bar, from 1 to 64.</param>
/// <param name="Offset">The seconds that come before the first beat.</param>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Tempo(double Bpm, int Beats = 4, double Offset = 0);

/// <summary>Give one as any call's <c>at</c>, and that waits for a line of the tempo clock. With no tempo it does not wait.</summary>
public static class OnNext
{
    /// <summary>The next beat.</summary>
    public const double Beat = -1e300;

    /// <summary>The first beat of the next bar.</summary>
    public const double Bar = -2e300;

    /// <summary>A line every so many beats from the first: 0.5 for each half, or 16 for a phrase.</summary>
    public static double Beats(float beats) => Native.patchcue_next_beats(beats);
}

/// <summary>What an audio file's header says. Times are in seconds, and a file with no loop points loops whole.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct RecordingInfo(double Length, double LoopStart, double LoopEnd, int Rate, int Channels);

/// <summary>A named place in a recording.</summary>
public sealed record Marker(string Name, double Seconds);

/// <summary>Something in the sound that a game may act on. Its time is on the audio clock.</summary>
public abstract record AudioEvent(double Time);

/// <summary>A play is over.</summary>
public sealed record EndedEvent(Voice Voice, string Cue, Ending Ending, double Time) : AudioEvent(Time);

/// <summary>The tempo clock has reached a beat of a bar. Both count from 0.</summary>
public sealed record BeatEvent(long Bar, int Beat, double Time) : AudioEvent(Time);

/// <summary>A recording has reached one of its markers.</summary>
public sealed record MarkerEvent(Voice Voice, string Name, double Time) : AudioEvent(Time);

/// <summary>A patch's <c>Notify</c> node of this name has fired.</summary>
public sealed record TriggerEvent(Voice Voice, string Name, float Velocity, double Time) : AudioEvent(Time);

/// <summary>How a play ended.</summary>
public enum Ending
{
    /// <summary>It ran its course.</summary>
    Finished,
    /// <summary>The game stopped it.</summary>
    Stopped,
    /// <summary>It gave its place to another.</summary>
    Stolen,
    /// <summary>It never started.</summary>
    Refused,
    /// <summary>Its cue was unloaded.</summary>
    Unloaded,
    /// <summary>Its output was not finite, so it was silenced.</summary>
    NotFinite,
}
