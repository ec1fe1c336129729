using System.Numerics;
using System.Runtime.InteropServices;
using static Patchcue.Native;

namespace Patchcue;

// Playing, and the calls that reach all voices.
public sealed unsafe partial class Audio
{
    private const int MaxValuesOnStack = 64;

    /// <summary>Plays a cue. One that a voice limit or a cooldown refuses gives a voice that has ended.</summary>
    /// <param name="cue">Its path in its bank, without its extension.</param>
    /// <param name="values">Parameters, from the first frame.</param>
    /// <param name="gain">Linear.</param>
    /// <param name="pan">From -1 for left to 1 for right.</param>
    /// <param name="pitch">Up to 24 semitones either way.</param>
    /// <param name="position">Where it is in the world, in metres.</param>
    /// <param name="bus">A bus in place of the one that its patch names.</param>
    /// <param name="seed">The same seed gives the same sound. Without one, each play differs.</param>
    /// <param name="at">When it starts.</param>
    /// <param name="velocity">In metres a second, for Doppler shift.</param>
    /// <param name="facing">The direction that it faces, for its patch's cone.</param>
    /// <param name="occlusion">From 0 for a clear path to 1 for a thick wall.</param>
    /// <param name="sends">Up to four more buses that get it, each at a linear gain.</param>
    /// <param name="input">A recording that feeds the patch's <c>Input</c> node.</param>
    /// <param name="from">How many seconds into its recording it starts.</param>
    /// <param name="looping">Whether its recording repeats until it is released.</param>
    /// <param name="fadeIn">The seconds over which it fades in, at equal power.</param>
    /// <param name="crossfadeFrom">A voice that fades out meanwhile, and then ends.</param>
    /// <param name="tempo">The tempo clock follows this play from its start.</param>
    /// <param name="notBefore">If <paramref name="at"/> is a line of the tempo clock, it is the first from this time on.</param>
    /// <exception cref="ArgumentException">A name is unknown.</exception>
    public Voice Play(
        string cue,
        ReadOnlySpan<ParamValue> values = default,
        float gain = 1,
        float pan = 0,
        float pitch = 0,
        Vector3? position = null,
        string? bus = null,
        ulong? seed = null,
        double at = 0,
        Vector3? velocity = null,
        Vector3 facing = default,
        float occlusion = 0,
        ReadOnlySpan<(string Bus, float Gain)> sends = default,
        string? input = null,
        double from = 0,
        bool looping = false,
        float fadeIn = 0,
        Voice crossfadeFrom = default,
        Tempo? tempo = null,
        double notBefore = 0)
    {
        var play = patchcue_default_play_2();
        (play.Gain, play.Pan, play.Pitch, play.At) = (gain, pan, pitch, at);
        (play.HasPosition, play.Position) = (position.HasValue, position ?? default);
        (play.HasVelocity, play.Velocity) = (velocity.HasValue, velocity ?? default);
        (play.HasSeed, play.Seed) = (seed.HasValue, seed ?? 0);
        (play.HasTempo, play.Tempo) = (tempo.HasValue, tempo ?? default);
        (play.FadeIn, play.CrossfadeFrom) = (fadeIn, crossfadeFrom.Id);
        play.Facing = facing;
        play.Occlusion = occlusion;
        play.From = from;
        play.IsLooping = looping;
        play.NotBefore = notBefore;
        var sendCopies = sends.Length <= MaxValuesOnStack ? stackalloc Send[sends.Length] : new Send[sends.Length];
        var copies = values.Length <= MaxValuesOnStack ? stackalloc Value[values.Length] : new Value[values.Length];
        try
        {
            play.Bus = Marshal.StringToCoTaskMemUTF8(bus);
            play.Input = Marshal.StringToCoTaskMemUTF8(input);
            foreach (var send in sends)
            {
                sendCopies[(int)play.SendCount++] = new(Marshal.StringToCoTaskMemUTF8(send.Bus), send.Gain);
            }
            foreach (var (param, number, choice) in values)
            {
                copies[(int)play.ValueCount++] = new(Marshal.StringToCoTaskMemUTF8(param), number, Marshal.StringToCoTaskMemUTF8(choice));
            }
            fixed (Value* first = copies)
            fixed (Send* firstSend = sendCopies)
            {
                play.Sends = firstSend;
                play.Values = first;
                patchcue_play(id, cue, play, out var voice).Check();
                return new(voice);
            }
        }
        finally
        {
            Marshal.FreeCoTaskMem(play.Bus);
            Marshal.FreeCoTaskMem(play.Input);
            foreach (var send in sendCopies)
            {
                Marshal.FreeCoTaskMem(send.Bus);
            }
            foreach (var copy in copies)
            {
                Marshal.FreeCoTaskMem(copy.Param);
                Marshal.FreeCoTaskMem(copy.Choice);
            }
        }
    }

    /// <summary>Sets a parameter of every voice and bus effect that has one of this name, now and from now on.</summary>
    public bool SetGlobal(string param, float number, double at = 0) => patchcue_set_global(id, param, number, at).Check();

    /// <inheritdoc cref="SetGlobal(string, float, double)"/>
    public bool SetGlobal(string param, string choice, double at = 0) => patchcue_choose_global(id, param, choice, at).Check();

    /// <summary>Moves the listener, with no front or back. <paramref name="right"/> is the direction of the right ear.</summary>
    public bool SetListener(Vector3 position, Vector3 right, double at = 0) => patchcue_set_listener(id, position, right, at).Check();

    /// <summary>Moves the listener, with a front and a top. The three directions serve every convention of axes.</summary>
    public bool SetListener(Vector3 position, Vector3 right, Vector3 forward, Vector3 up, double at = 0) =>
        patchcue_set_listener_pose(id, position, right, forward, up, at).Check();

    /// <inheritdoc cref="JumpListener(Vector3, Vector3, double)"/>
    public bool JumpListener(Vector3 position, Vector3 right, Vector3 forward, Vector3 up, double at = 0) =>
        patchcue_jump_listener_pose(id, position, right, forward, up, at).Check();

    /// <summary>As <c>SetListener</c>, with no Doppler shift, as for a camera cut.</summary>
    public bool JumpListener(Vector3 position, Vector3 right, double at = 0) => patchcue_jump_listener(id, position, right, at).Check();

    /// <summary>In metres a second. From then on Doppler shift follows that, and not the listener's moves.</summary>
    public bool SetListenerVelocity(Vector3 velocity, double at = 0) => patchcue_set_listener_velocity(id, velocity, at).Check();

    /// <summary>Glides to one of the mixer's snapshots, or with null back to the mixer's own values.</summary>
    public bool SetSnapshot(string? snapshot, double at = 0) => patchcue_set_snapshot(id, snapshot, at).Check();

    /// <summary>Lays one of the mixer's snapshots over any others, with a weight from 0 to 1.</summary>
    public bool Blend(string snapshot, float weight, double at = 0) => patchcue_blend(id, snapshot, weight, at).Check();

    /// <summary>Stops every voice. With no time, it also cancels the plays that are scheduled.</summary>
    public bool StopAll(double at = 0) => patchcue_stop_all(id, at).Check();

    /// <summary>Ends what rings in the effects of all buses.</summary>
    public bool EndTails(double at = 0) => patchcue_bus_end_tails(id, "master", at).Check();

    /// <summary>A bus that the mixer or a patch names, or <c>"master"</c>.</summary>
    public Bus Bus(string name) => patchcue_bus_level(id, name) >= 0 ? new(id, name) : throw Result.Unknown.ToException();
}
