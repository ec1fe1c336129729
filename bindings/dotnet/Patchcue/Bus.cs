using static Patchcue.Native;

namespace Patchcue;

/// <summary>The game's controls of one bus. They come on top of the mixer's.</summary>
public sealed class Bus
{
    private readonly Id audio;

    internal Bus(Id audio, string name) => (this.audio, Name) = (audio, name);

    /// <summary>Its name.</summary>
    public string Name { get; }

    /// <summary>The peak level of its output, which falls with a time constant of 50 ms.</summary>
    public float Level => Math.Max(0, patchcue_bus_level(audio, Name));

    /// <summary>Changes its linear gain over 20 ms.</summary>
    public bool SetGain(float gain, double at = 0) => patchcue_bus_set_gain(audio, Name, gain, at).Check();

    /// <summary>Silences it, or brings it back, over 20 ms. Its voices go on.</summary>
    public bool SetMuted(bool isMuted, double at = 0) => patchcue_bus_set_muted(audio, Name, Flag(isMuted), at).Check();

    /// <summary>Pauses or resumes the voices on it and on the buses below it.</summary>
    public bool SetPaused(bool isPaused, double at = 0) => patchcue_bus_set_paused(audio, Name, Flag(isPaused), at).Check();
}
