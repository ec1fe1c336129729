using System.IO.Compression;
using System.Numerics;
using static Patchcue.Tests.Calls;

namespace Patchcue.Tests;

// Recordings, music, space and events, in the bank that the script has made.
internal static class Music
{
    private static readonly string[] Files = ["mixer.ron", "knock.ron", "radio.ron", "line.wav", "songs/calm.wav", "songs/battle.wav"];

    public static void Test(string folder)
    {
        var bank = Path.Combine(folder, "music");
        Takes.Save(folder, "music", Scene(audio => audio.Load(bank)));
        Takes.Save(folder, "music_built_by_streams", Scene(audio =>
            audio.LoadStreams("pak", ["music.cues"], path => File.OpenRead(Path.Combine(folder, path)))));
        Takes.Save(folder, "music_unseekable", Scene(audio => audio.LoadStreams("pak", Files, path => Unseekable(Path.Combine(bank, path)))));
        RecordingsAreDescribed(bank);
        EventsNameTheGamesOwnVoices(bank);
        WrongCallsSayWhy(bank);
        // That of the script's sound server.
        Check(Audio.Devices() is [{ Channels: 2, IsDefault: true } device] && device.Id.EndsWith("sink", StringComparison.Ordinal));
    }

    // Makes the calls of the rig's music/scene.ron.
    private static float[] Scene(Action<Audio> load)
    {
        using var audio = new Audio(48000, new() { Speakers = Speakers.Headphones, Budget = float.PositiveInfinity });
        load(audio);
        audio.SetListener(Vector3.Zero, Vector3.UnitZ, Vector3.UnitX, Vector3.UnitY, 0.02);
        var calm = audio.Play("songs/calm", at: 0.05, from: 0.25, looping: true, fadeIn: 0.05f, tempo: new(240, 4, 0.25));
        var radio = audio.Play("radio", at: 0.1, input: "line", position: new(-2, 1, 1), facing: -Vector3.UnitX, occlusion: 0.3f, sends: [("hall", 0.5f)]);
        radio.SetFacing(Vector3.UnitX, 0.25);
        radio.SetOcclusion(0.1f, 0.35);
        radio.SetSend("hall", 1, 0.45);
        radio.SetBus("talk", 0.55);
        radio.Seek(0.2, 0.7);
        audio.JumpListener(new(0, 0, 2), Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ, 0.85);
        audio.Blend("quiet", 0.5f, 0.9);
        var samples = Pull(audio, 6);

        audio.Play("knock", at: OnNext.Beat);
        calm.SetGain(0.6f, OnNext.Beats(2));
        audio.Bus("talk").SetGain(2, OnNext.Bar);
        var battle = audio.Play("songs/battle", at: OnNext.Bar, notBefore: 1.2, crossfadeFrom: calm, fadeIn: 0.2f);
        audio.SetTempo(new(200, 2), 2.3);
        audio.Bus("talk").SetTempo(new(300, 1), 2.7);
        samples = [.. samples, .. Pull(audio, 18)];

        battle.FadeOut(0.3f, OnNext.Beat);
        samples = [.. samples, .. Pull(audio, 4)];
        audio.Play("knock", at: OnNext.Bar);
        return [.. samples, .. Pull(audio, 4)];
    }

    private static void RecordingsAreDescribed(string bank)
    {
        using var audio = Loaded(bank);
        Check(audio.Recording("songs/calm") == new RecordingInfo(1.5, 0.25, 1.25, 48000, 2));
        Check(audio.Markers("line") is [("Hello", 0.1), ("größe", 0.5)]);
        var song = audio.Play("songs/battle", from: 2);
        var far = audio.Play("radio", input: "line", position: new(50, 0, 0));
        Pull(audio, 3);
        Check(song is { Length: 6, Playhead: > 2.28 and < 2.32, WhyUnheard: null });
        Check(far.WhyUnheard == Unheard.TooFar && audio.Play("knock") is { Length: null, WhyUnheard: Unheard.Waiting });
        audio.Speakers = Speakers.Surround71;
        Check(audio.Speakers == Speakers.Surround71);
    }

    private static void EventsNameTheGamesOwnVoices(string bank)
    {
        using var audio = Loaded(bank);
        Check(audio.Beat is null && audio.TakeEvents().IsEmpty);
        var line = audio.Play("line", at: 0.1);
        line.Stop(0.3);
        var knock = audio.Play("knock", at: 0.5);
        audio.SetTempo(new(150, 1), 0.4);
        Pull(audio, 10);
        AudioEvent[] expected =
        [
            new MarkerEvent(line, "Hello", 0.2),
            new EndedEvent(line, "line", Ending.Stopped, 0.3),
            new BeatEvent(0, 0, 0.4),
            new TriggerEvent(knock, "struck", 0.5f, 0.5),
            new EndedEvent(knock, "knock", Ending.Finished, 0.6),
            new BeatEvent(1, 0, 0.8),
        ];
        var events = audio.TakeEvents().ToArray().Select(each => each with { Time = Math.Round(each.Time, 1) }).ToList();
        Check(events.SequenceEqual(expected), string.Join('\n', events));
        Check(audio.Beat is > 1.45 and < 1.55);

        var before = GC.GetAllocatedBytesForCurrentThread();
        Check(audio.TakeEvents().IsEmpty && GC.GetAllocatedBytesForCurrentThread() == before);
    }

    private static void WrongCallsSayWhy(string bank)
    {
        using var audio = Loaded(bank);
        Throws<ArgumentException>(() => audio.Play("knock").Seek(1), "no recording");
        Throws<ArgumentException>(() => audio.Play("knock", at: OnNext.Beats(0)), "from 0.01");
        Throws<ArgumentException>(() => audio.Play("knock", sends: [("hal", 1)]), "did you mean `hall`");
        Throws<ArgumentException>(() => audio.Speakers = (Speakers)9, "`speakers` is 9");
        Throws<ArgumentException>(() => new Audio(48000, new() { Budget = 70 }).Dispose(), "budget");
        Throws<PatchException>(() => audio.LoadStreams("pak", ["a.wav"], _ => throw new IOException("no disc")), "pak/a.wav", "no disc");
    }

    private static Audio Loaded(string bank)
    {
        var audio = new Audio(48000);
        audio.Load(bank);
        return audio;
    }

    // As an entry of a zip file is.
    private static DeflateStream Unseekable(string path)
    {
        var packed = new MemoryStream();
        using (var packer = new DeflateStream(packed, CompressionLevel.NoCompression, leaveOpen: true))
        {
            packer.Write(File.ReadAllBytes(path));
        }
        packed.Position = 0;
        return new(packed, CompressionMode.Decompress);
    }

    private static float[] Pull(Audio audio, int tenths)
    {
        var samples = new float[9600 * tenths];
        for (var start = 0; start < samples.Length; start += 9600)
        {
            audio.ReadAhead();
            audio.Fill(samples.AsSpan(start, 9600), 48000, 2);
        }
        return samples;
    }
}
