using System.Numerics;
using System.Runtime.InteropServices;
using static Patchcue.Native;

namespace Patchcue;

// Playing, and the calls that reach all voices.
public sealed unsafe partial class Audio
{
    private const int MaxValuesOnStack = 64;

    /// <summary>Plays a cue. One that a voice limit or a cooldown refuses gives a voice that has ended.</summary>
    /// <param name="cue">Its path in its bank, without <c>.ron</c>.</param>
    /// <param name="values">Parameters, from the first frame.</param>
    /// <param name="gain">Linear.</param>
    /// <param name="pan">From -1 for left to 1 for right.</param>
    /// <param name="pitch">Up to 24 semitones either way.</param>
    /// <param name="position">Where it is in the world, in metres.</param>
    /// <param name="bus">A bus in place of the one that its patch names.</param>
    /// <param name="seed">The same seed gives the same sound. Without one, each play differs.</param>
    /// <param name="at">When it starts.</param>
    /// <param name="velocity">In metres a second, for Doppler shift.</param>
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
        Vector3? velocity = null)
    {
        var play = patchcue_default_play();
        (play.Gain, play.Pan, play.Pitch, play.At) = (gain, pan, pitch, at);
        (play.HasPosition, play.Position) = (position.HasValue, position ?? default);
        (play.HasVelocity, play.Velocity) = (velocity.HasValue, velocity ?? default);
        (play.HasSeed, play.Seed) = (seed.HasValue, seed ?? 0);
        var copies = values.Length <= MaxValuesOnStack ? stackalloc Value[values.Length] : new Value[values.Length];
        try
        {
            play.Bus = Marshal.StringToCoTaskMemUTF8(bus);
            foreach (var (param, number, choice) in values)
            {
                copies[(int)play.ValueCount++] = new(Marshal.StringToCoTaskMemUTF8(param), number, Marshal.StringToCoTaskMemUTF8(choice));
            }
            fixed (Value* first = copies)
            {
                play.Values = first;
                patchcue_play(id, cue, play, out var voice).Check();
                return new(voice);
            }
        }
        finally
        {
            Marshal.FreeCoTaskMem(play.Bus);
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

    /// <summary>Moves the listener. <paramref name="right"/> is the direction of the right ear.</summary>
    public bool SetListener(Vector3 position, Vector3 right, double at = 0) => patchcue_set_listener(id, position, right, at).Check();

    /// <summary>As <see cref="SetListener"/>, with no Doppler shift, as for a camera cut.</summary>
    public bool JumpListener(Vector3 position, Vector3 right, double at = 0) => patchcue_jump_listener(id, position, right, at).Check();

    /// <summary>In metres a second. From then on Doppler shift follows that, and not the listener's moves.</summary>
    public bool SetListenerVelocity(Vector3 velocity, double at = 0) => patchcue_set_listener_velocity(id, velocity, at).Check();

    /// <summary>Glides to one of the mixer's snapshots, or with null back to the mixer's own values.</summary>
    public bool SetSnapshot(string? snapshot, double at = 0) => patchcue_set_snapshot(id, snapshot, at).Check();

    /// <summary>Stops every voice. With no time, it also cancels the plays that are scheduled.</summary>
    public bool StopAll(double at = 0) => patchcue_stop_all(id, at).Check();

    /// <summary>Ends what rings in the effects of all buses.</summary>
    public bool EndTails(double at = 0) => patchcue_bus_end_tails(id, "master", at).Check();

    /// <summary>A bus that the mixer or a patch names, or <c>"master"</c>.</summary>
    public Bus Bus(string name) => patchcue_bus_level(id, name) >= 0 ? new(id, name) : throw Result.Unknown.ToException();
}
