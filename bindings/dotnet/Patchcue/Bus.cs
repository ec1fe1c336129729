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

    /// <summary>Sets a parameter of its effect.</summary>
    public bool Set(string param, float number, double at = 0) => patchcue_bus_set(audio, Name, param, number, at).Check();

    /// <inheritdoc cref="Set(string, float, double)"/>
    public bool Set(string param, string choice, double at = 0) => patchcue_bus_choose(audio, Name, param, choice, at).Check();

    /// <summary>As <see cref="Audio.SetTempo"/>, with a clock that stands still while this bus is paused.</summary>
    public bool SetTempo(Tempo tempo, double at = 0) => patchcue_bus_set_tempo(audio, Name, tempo, at).Check();

    /// <summary>Ends what rings in its effect, and in those of the buses below it.</summary>
    public bool EndTails(double at = 0) => patchcue_bus_end_tails(audio, Name, at).Check();
}
