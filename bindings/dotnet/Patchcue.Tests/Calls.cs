using System.Net;
using System.Net.Sockets;
using System.Runtime.CompilerServices;
using System.Text;

namespace Patchcue.Tests;

internal static class Calls
{
    public static void Test()
    {
        ListsAndReadings();
        BadFilesAndNamesThrow();
        AFullQueueOrLimitDoesNotThrow();
        PlayingSteeringAndFillingMakeNoGarbage();
        CallsAfterDisposeAreSafe();
        TheLinkAnswersAnEditor();
    }

    private static void TheLinkAnswersAnEditor()
    {
        using var audio = Loaded();
        Throws<ArgumentException>(() => audio.OpenLink("127.0.0.1:0", "1234"), "a key has 20");
        var address = IPEndPoint.Parse(audio.OpenLink("127.0.0.1:0").Split(' ')[^1]);
        using var editor = new TcpClient();
        editor.Connect(address);
        var greeting = Encoding.ASCII.GetBytes("Patchcue link of a test".PadRight(48));
        editor.GetStream().Write(greeting);
        editor.GetStream().ReadExactly(greeting);
        Check(Encoding.ASCII.GetString(greeting).StartsWith("Patchcue link 0.", StringComparison.Ordinal));
        audio.CloseLink();
    }

    private static void ListsAndReadings()
    {
        using var audio = Loaded();
        Check(audio.Cues is ["fast", "motor", "parts/echo", "parts/grit"] && audio.Triggers("motor") is ["knock"]);
        Check(audio.Params("motor") is [("hertz", 220, 55, 880, []), ("größe", 0, 0, 1, ["small", "large"])]);
        var voice = audio.Play("motor", seed: 99);
        Check(voice is { State: VoiceState.Waiting, Seed: 99 });
        audio.Fill(new float[4800], 48000, 1);
        Check(voice is { State: VoiceState.Playing, Level: > 0.27f and < 0.31f });
        Check(audio.Bus("master").Level is > 0.21f and < 0.25f);
        Check(audio is { Now: >= 0.1, HasDevice: false, Stats: { Voices: 1, VoicesStarted: 1, Rate: 48000, LimiterGain: 1 } });
    }

    private static void BadFilesAndNamesThrow()
    {
        using var audio = Loaded();
        var files = new Dictionary<string, byte[]>
        {
            ["good.ron"] = """Patch(version: 1, nodes: {"a": Noise()}, output: "a")"""u8.ToArray(),
            ["bad.ron"] = """Patch(version: 1, nodes: {"a": Nois()}, output: "a")"""u8.ToArray(),
        };
        Throws<PatchException>(() => audio.LoadFiles("pak", files), "pak/bad.ron:1", "did you mean `Noise`");
        Check(!audio.Play("good").HasEnded);
        audio.UnloadFiles("pak");
        Throws<ArgumentException>(() => audio.Play("good"), "unknown cue `good`");
        Throws<ArgumentException>(() => audio.Play("motor").Set("herz", 1), "did you mean `hertz`");
        Throws<ArgumentException>(() => audio.Bus("musik"), "did you mean `music`");
        Throws<ArgumentException>(() => audio.Load(null!), "`folder` is null");
        Throws<ArgumentException>(() => audio.Fill(new short[2], 44100, 2), "renders at 48000 Hz");
        Throws<ArgumentException>(() => new Audio(100).Dispose(), "`rate` is 100");
    }

    private static void AFullQueueOrLimitDoesNotThrow()
    {
        using var audio = Loaded(new() { Queue = 5 });
        var voices = Enumerable.Range(0, 5).Select(_ => audio.Play("motor")).ToArray();
        Check(!voices[3].HasEnded && voices[4].HasEnded && voices[4].Stop());
        Check(audio.TakeNotices() is [var notice] && notice.Contains("refused"));
        Check(voices[0].Trigger("knock") && !voices[0].Trigger("knock"));
    }

    private static void PlayingSteeringAndFillingMakeNoGarbage()
    {
        using var audio = Loaded();
        var (samples, master) = (new short[4096], audio.Bus("master"));
        long GarbageOfARound()
        {
            var before = GC.GetAllocatedBytesForCurrentThread();
            var voice = audio.Play("motor", [("hertz", 100), ("größe", "large")], bus: "music", sends: [("effects", 0.5f)]);
            voice.Set("größe", "small");
            voice.Set("hertz", 200 + voice.Level + master.Level);
            audio.Fill(samples, 48000, 2);
            voice.Stop();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        GarbageOfARound();
        Check(Enumerable.Range(0, 20).All(_ => GarbageOfARound() == 0));
    }

    private static void CallsAfterDisposeAreSafe()
    {
        var audio = Loaded();
        var voice = audio.Play("motor");
        audio.Dispose();
        audio.Dispose();
        short[] samples = [1, 1, 1];
        audio.Fill(samples, 48000, 2);
        Check(samples is [0, 0, 0] && voice.HasEnded && !voice.Stop());
        Throws<ObjectDisposedException>(() => audio.Play("motor"), "Audio");
    }

    private static Audio Loaded(Settings? settings = null)
    {
        var audio = new Audio(48000, settings);
        audio.Load("bindings/rig/sounds");
        return audio;
    }

    public static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"failed: {what}");
        }
    }

    public static void Throws<T>(Action action, params string[] words) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            Check(words.All(error.Message.Contains), error.Message);
            return;
        }
        Check(false, $"no {typeof(T).Name} about {words[0]}");
    }
}
