using System.Numerics;
using static Patchcue.Native;

namespace Patchcue;

/// <summary>
/// One play. It needs no disposing of, and a call on <c>default</c> or on one that has ended does
/// nothing. Times and results are as in <see cref="Audio"/>.
/// </summary>
public readonly record struct Voice
{
    private readonly Id id;

    internal Voice(Id id) => this.id = id;

    internal Id Id => id;

    /// <summary>Where it is in its life.</summary>
    public VoiceState State => patchcue_voice_state(id);

    /// <summary>Whether it is over, for any reason.</summary>
    public bool HasEnded => State == VoiceState.Ended;

    /// <summary>Its peak level, which falls with a time constant of 50 ms.</summary>
    public float Level => patchcue_voice_level(id);

    /// <summary>The seed with which the same sound can be played again. Ask before it ends.</summary>
    public ulong Seed => patchcue_voice_seed(id);

    /// <summary>Why it is not heard, or null if it is.</summary>
    public Unheard? WhyUnheard => patchcue_voice_why_unheard(id) is var reason and not 0 ? reason : null;

    /// <summary>How many seconds into its recording it is, while it plays one.</summary>
    public double? Playhead => patchcue_voice_playhead(id) is var seconds and >= 0 ? seconds : null;

    /// <summary>The seconds that its recording lasts, while it plays one.</summary>
    public double? Length => patchcue_voice_length(id) is var seconds and >= 0 ? seconds : null;

    /// <summary>Moves a parameter over its <c>smooth</c> time.</summary>
    public bool Set(string param, float number, double at = 0) =>
        patchcue_voice_set(id, param, number, at).CheckUnlessStale();

    /// <summary>Sets a parameter to one of its choices.</summary>
    public bool Set(string param, string choice, double at = 0) =>
        patchcue_voice_choose(id, param, choice, at).CheckUnlessStale();

    /// <summary>Moves a parameter in a straight line.</summary>
    public bool Glide(string param, float number, float seconds, double at = 0) =>
        patchcue_voice_glide(id, param, number, seconds, at).CheckUnlessStale();

    /// <summary>Glides to another preset of the same patch.</summary>
    public bool GlideTo(string preset, float seconds, double at = 0) =>
        patchcue_voice_glide_to(id, preset, seconds, at).CheckUnlessStale();

    /// <summary>Fires one of the patch's triggers.</summary>
    public bool Trigger(string trigger, float velocity = 1, double at = 0) =>
        patchcue_voice_trigger(id, trigger, velocity, at).CheckUnlessStale();

    /// <summary>Changes its linear gain over 20 ms.</summary>
    public bool SetGain(float gain, double at = 0) =>
        patchcue_voice_set_gain(id, gain, at).CheckUnlessStale();

    /// <summary>Changes its linear gain over a time. At 0 it runs on unheard.</summary>
    public bool Fade(float gain, float seconds, double at = 0) =>
        patchcue_voice_fade(id, gain, seconds, at).CheckUnlessStale();

    /// <summary>Pans it over 20 ms, from -1 for left to 1 for right.</summary>
    public bool SetPan(float pan, double at = 0) =>
        patchcue_voice_set_pan(id, pan, at).CheckUnlessStale();

    /// <summary>Changes its pitch over 20 ms.</summary>
    public bool SetPitch(float semitones, double at = 0) =>
        patchcue_voice_set_pitch(id, semitones, at).CheckUnlessStale();

    /// <summary>Moves it in the world, in metres.</summary>
    public bool SetPosition(Vector3 position, double at = 0) =>
        patchcue_voice_set_position(id, position, at).CheckUnlessStale();

    /// <summary>Puts it somewhere else with no Doppler shift, as for a teleport.</summary>
    public bool JumpTo(Vector3 position, double at = 0) =>
        patchcue_voice_jump_to(id, position, at).CheckUnlessStale();

    /// <summary>In metres a second. From then on Doppler shift follows that, and not its moves.</summary>
    public bool SetVelocity(Vector3 velocity, double at = 0) =>
        patchcue_voice_set_velocity(id, velocity, at).CheckUnlessStale();

    /// <summary>Turns it to face a direction, for its patch's cone. One of no length takes the cone away.</summary>
    public bool SetFacing(Vector3 direction, double at = 0) =>
        patchcue_voice_set_facing(id, direction, at).CheckUnlessStale();

    /// <summary>Makes it quieter and duller over 0.1 s: from 0 for a clear path to 1 for a thick wall.</summary>
    public bool SetOcclusion(float amount, double at = 0) =>
        patchcue_voice_set_occlusion(id, amount, at).CheckUnlessStale();

    /// <summary>Crosses it over to another bus.</summary>
    public bool SetBus(string bus, double at = 0) =>
        patchcue_voice_set_bus(id, bus, at).CheckUnlessStale();

    /// <summary>Also sends it to this bus, or with a gain of 0 no longer does.</summary>
    public bool SetSend(string bus, float gain, double at = 0) =>
        patchcue_voice_set_send(id, bus, gain, at).CheckUnlessStale();

    /// <summary>Crosses over to so many seconds into its recording.</summary>
    public bool Seek(double seconds, double at = 0) =>
        patchcue_voice_seek(id, seconds, at).CheckUnlessStale();

    /// <summary>Fades it out at equal power, and ends it.</summary>
    public bool FadeOut(float seconds, double at = 0) =>
        patchcue_voice_fade_out(id, seconds, at).CheckUnlessStale();

    /// <summary>Fades it out in 10 ms and holds its time.</summary>
    public bool Pause(double at = 0) =>
        patchcue_voice_set_paused(id, 1, at).CheckUnlessStale();

    /// <summary>Fades it back in, where it was.</summary>
    public bool Resume(double at = 0) =>
        patchcue_voice_set_paused(id, 0, at).CheckUnlessStale();

    /// <summary>Lets go of it: its <c>release</c> segments run and its tails ring out.</summary>
    public bool Release(double at = 0) =>
        patchcue_voice_release(id, at).CheckUnlessStale();

    /// <summary>Fades it out in 10 ms and ends it.</summary>
    public bool Stop(double at = 0) =>
        patchcue_voice_stop(id, at).CheckUnlessStale();
}
