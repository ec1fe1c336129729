using System.Numerics;
using System.Runtime.InteropServices;

namespace Patchcue.Tests;

// Sounds for the script to compare with what `patchcue` renders.
internal static class Takes
{
    public static void Write(string folder)
    {
        Save(folder, "tone", Tone());
        Save(folder, "every_call", EveryCall("bindings/rig/sounds"));
        Save(folder, "built", EveryCall(Path.Combine(folder, "rig.cues")));
    }

    public static void Save(string folder, string name, float[] samples) =>
        File.WriteAllBytes(Path.Combine(folder, name + ".raw"), MemoryMarshal.AsBytes(samples.AsSpan()).ToArray());

    // Pulled as Stride pulls it.
    private static float[] Tone()
    {
        using var audio = new Audio(44100);
        audio.Load("patches/tone");
        audio.Play("live", [("wave", "saw"), ("frequency", 110)], seed: 3).Release(at: 1);
        var samples = new short[24 * 4096];
        for (var start = 0; start < samples.Length; start += 4096)
        {
            audio.Fill(samples.AsSpan(start, 4096), 44100, 2);
        }
        return Array.ConvertAll(samples, sample => sample / 32768f);
    }

    private static float[] EveryCall(string bank)
    {
        using var audio = new Audio(48000);
        audio.Load(bank);
        var a = audio.Play("motor", [("hertz", 330)], gain: 0.9f, pan: -0.3f, pitch: 2, seed: 7, at: 0.05);
        a.Set("hertz", 440, 0.1);
        a.Glide("hertz", 110, 0.1f, 0.2);
        a.GlideTo("fast", 0.05f, 0.35);
        a.Trigger("knock", 0.8f, 0.45);
        a.Set("größe", "large", 0.5);
        a.SetGain(0.5f, 0.6);
        a.Fade(1, 0.05f, 0.7);
        a.SetPan(0.6f, 0.8);
        a.SetPitch(-3, 0.85);
        a.Pause(0.9);
        a.Resume(1.0);
        audio.SetSnapshot("quiet", 1.05);
        audio.SetSnapshot(null, 1.15);
        a.Release(1.2);
        var b = audio.Play("motor", [("größe", "large")], position: new(2, 0.5f, 1), bus: "music", seed: ulong.MaxValue, at: 1.3, velocity: new(-20, 0, 0));
        audio.SetGlobal("größe", "small", 1.4);
        audio.SetGlobal("hertz", 500, 1.5);
        b.SetPosition(new Vector3(-1, 0.25f, 2), 1.6);
        b.SetVelocity(new(0, 0, 30), 1.63);
        b.JumpTo(new(1, 0, 3), 1.66);
        audio.SetListener(new(0.5f, 0, 1), new(0, 0.5f, 1), 1.7);
        audio.JumpListener(new(0, 0, 0.5f), new(1, 0, 0), 1.73);
        audio.SetListenerVelocity(new(0, 0, 10), 1.76);
        var music = audio.Bus("music");
        music.SetGain(1.5f, 1.8);
        music.SetMuted(true, 1.85);
        music.SetMuted(false, 1.9);
        music.SetPaused(true, 2.0);
        music.SetPaused(false, 2.05);
        music.Set("feedback", 0.7f, 2.07);
        music.Set("taps", "long", 2.08);
        audio.Play("fast", seed: 1, at: 2.1).Stop(2.2);
        audio.StopAll(2.3);
        audio.EndTails(2.35);
        var samples = new float[2 * 120000];
        audio.Fill(samples, 48000, 2);
        return samples;
    }
}
