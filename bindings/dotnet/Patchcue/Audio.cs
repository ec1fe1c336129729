using static Patchcue.Native;

namespace Patchcue;

/// <summary>
/// The game's way in, from any thread. An <c>at</c> is a time on the clock of <see cref="Now"/>, 0 for
/// at once, or one of <see cref="OnNext"/>. A call that returns false found the queue full, and did nothing.
/// </summary>
public sealed partial class Audio : IDisposable
{
    private readonly Id id;

    /// <summary>An audio with no device, which the engine pulls with <c>Fill</c> at this rate.</summary>
    public Audio(int rate, Settings? settings = null)
        : this(patchcue_create((settings ?? new()).ToNative(rate), out var id), id) { }

    private Audio(Result result, Id id)
    {
        this.id = result == Result.Ok ? id : throw result.ToException();
        Rate = (int)Stats.Rate;
    }

    /// <summary>Plays on the default device. With none it runs silently, and <see cref="Output"/> says why.</summary>
    public static Audio Start(Settings? settings = null) =>
        new(patchcue_start((settings ?? new()).ToNative(null), out var id), id);

    /// <summary>The frames a second that it renders at.</summary>
    public int Rate { get; }

    /// <summary>The audio clock in seconds: the earliest time that a play made now can start.</summary>
    public double Now => patchcue_now(id);

    /// <summary>Whether it is playing on a device of its own just now.</summary>
    public bool HasDevice => patchcue_has_device(id) != 0;

    /// <summary>Counts and readings, as of the last block.</summary>
    public Stats Stats => patchcue_stats(id, out var stats).Check() ? stats : default;

    /// <summary>
    /// Writes the next frames, interleaved, from the engine's audio thread. It makes no garbage and
    /// never waits. Once the audio is disposed of, it writes silence.
    /// </summary>
    /// <exception cref="ArgumentException">The rate is not the one that the audio was made for.</exception>
    public void Fill(Span<short> samples, int rate, int channels) =>
        patchcue_fill_i16(id, samples, WholeFrames(samples, rate, channels), (uint)channels).CheckUnlessStale();

    /// <inheritdoc cref="Fill(Span{short}, int, int)"/>
    public void Fill(Span<float> samples, int rate, int channels) =>
        patchcue_fill(id, samples, WholeFrames(samples, rate, channels), (uint)channels).CheckUnlessStale();

    /// <summary>Fades out, lets go of its device and holds the clock, as when an app leaves the screen.</summary>
    public void Suspend() => patchcue_set_suspended(id, 1).Check();

    /// <summary>Takes the device again, and fades in.</summary>
    public void Resume() => patchcue_set_suspended(id, 0).Check();

    /// <summary>Starts to note every call, afresh.</summary>
    public void StartRecording() => patchcue_start_recording(id).Check();

    /// <summary>Saves the calls as a scene for <c>patchcue replay</c>. After a failure it can be tried again.</summary>
    public void FinishRecording(string path) => patchcue_finish_recording(id, path).Check();

    /// <summary>Lets the editor connect, in place of any link that is open.</summary>
    /// <param name="address">Null for this machine alone, or <c>"0.0.0.0:7283"</c> for every network.</param>
    /// <param name="key">What the editor needs on any address but loopback. With null, a new one is made.</param>
    /// <returns>A line for the game to show, with the address and any key.</returns>
    public unsafe string OpenLink(string? address = null, string? key = null) =>
        Collect<string>(list => patchcue_open_link(id, address, key, &AddText, list))[0];

    /// <summary>Closes the link, and takes back the editor's edits.</summary>
    public void CloseLink() => patchcue_close_link(id).Check();

    /// <summary>Ends all voices and frees the audio, even while another thread fills.</summary>
    public void Dispose() => patchcue_destroy(id).CheckUnlessStale();

    // Silences the samples short of a whole frame.
    private nuint WholeFrames<T>(Span<T> samples, int rate, int channels)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(channels);
        if (rate != Rate)
        {
            throw new ArgumentException($"This audio renders at {Rate} Hz: make it with new Audio({rate}).", nameof(rate));
        }
        samples[^(samples.Length % channels)..].Clear();
        return (nuint)(samples.Length / channels);
    }
}
