using System.Runtime.InteropServices;

namespace Patchcue;

/// <summary>Files are missing or wrong. The message names each fault, with its file and line.</summary>
public sealed class PatchException(string message, Exception? cause = null) : Exception(message, cause);

/// <summary>What is fixed when an <see cref="Audio"/> is made. Null is the runtime's default.</summary>
public sealed record Settings
{
    /// <summary>How many voices are heard at once.</summary>
    public uint? MaxVoices { get; init; }

    /// <summary>How many more may run on unheard.</summary>
    public uint? MaxVirtual { get; init; }

    /// <summary>How many plays, triggers and scheduled calls may wait for their time.</summary>
    public uint? Queue { get; init; }

    /// <summary>How much audio the device holds.</summary>
    public TimeSpan? Buffer { get; init; }

    /// <summary>Makes the plays that have no seed of their own the same on every run.</summary>
    public ulong? Seed { get; init; }

    /// <summary>Whether the files of a folder are loaded again when they are saved.</summary>
    public bool? HotReload { get; init; }

    /// <summary>What the sound is heard on at first.</summary>
    public Speakers? Speakers { get; init; }

    /// <summary>
    /// The share of real time that rendering may take before the least audible voices go virtual: from 0.01 to 1,
    /// or infinity. By default it is 0.7 on a device, and there is no limit when the engine pulls.
    /// </summary>
    public float? Budget { get; init; }

    internal Native.Settings ToNative(int? rate)
    {
        var native = Native.patchcue_default_settings_2();
        native.Rate = (uint?)rate ?? native.Rate;
        native.MaxVoices = MaxVoices ?? native.MaxVoices;
        native.MaxVirtual = MaxVirtual ?? native.MaxVirtual;
        native.Queue = Queue ?? native.Queue;
        native.BufferSeconds = (float?)Buffer?.TotalSeconds ?? native.BufferSeconds;
        native.HotReload = HotReload ?? native.HotReload;
        native.Speakers = Speakers ?? native.Speakers;
        native.Budget = Budget ?? native.Budget;
        (native.HasSeed, native.Seed) = (Seed.HasValue, Seed ?? 0);
        return native;
    }
}

/// <summary>A parameter's value from the first frame of a play: <c>("rpm", 900)</c> or <c>("surface", "wood")</c>.</summary>
public readonly record struct ParamValue(string Param, float Number, string? Choice)
{
    /// <summary>A parameter and a number.</summary>
    public static implicit operator ParamValue((string Param, float Number) pair) => new(pair.Param, pair.Number, null);

    /// <summary>A parameter and one of its choices.</summary>
    public static implicit operator ParamValue((string Param, string Choice) pair) => new(pair.Param, 0, pair.Choice);
}

/// <summary>One of a cue's parameters. With choices, the numbers are indices.</summary>
public sealed record Param(string Name, float Default, float Min, float Max, IReadOnlyList<string> Choices);

/// <summary>The renderer's counts and readings, as <c>PatchcueStats</c> in patchcue.h describes them.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Stats(
    ulong VoicesStarted,
    ulong VoicesStolen,
    ulong VoicesRefused,
    ulong Faults,
    ulong Underruns,
    uint Voices,
    uint VoicesVirtual,
    uint VoicesPeak,
    uint Rate,
    float LimiterGain,
    float Load);

/// <summary>Where a play is in its life.</summary>
public enum VoiceState
{
    /// <summary>It is over, or was refused.</summary>
    Ended,
    /// <summary>It has not started yet.</summary>
    Waiting,
    /// <summary>It is being rendered.</summary>
    Playing,
    /// <summary>It or its bus is paused.</summary>
    Paused,
    /// <summary>It runs on unheard, and comes back when it matters again.</summary>
    Virtual,
}

/// <summary>Why a play is not heard.</summary>
public enum Unheard
{
    /// <summary>It is over.</summary>
    Ended = 1,
    /// <summary>Its time has not come.</summary>
    Waiting,
    /// <summary>It or its bus is paused.</summary>
    Paused,
    /// <summary>Its gain is 0.</summary>
    NoGain,
    /// <summary>It is beyond its patch's <c>far</c>, or outside a cone that lets nothing through.</summary>
    TooFar,
    /// <summary>Its bus, or one on the way to the output, is muted or has no gain.</summary>
    MutedBus,
    /// <summary>Others of its cue fill the patch's limit.</summary>
    Limit,
    /// <summary>Others fill <see cref="Settings.MaxVoices"/>.</summary>
    Cap,
    /// <summary>Louder voices take all of <see cref="Settings.Budget"/>.</summary>
    Budget,
    /// <summary>Its recording has not come from the disk.</summary>
    Starved,
}
