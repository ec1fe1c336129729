// An endless tone that is steered from the keyboard, with its level drawn as a bar.

using System.Diagnostics;
using Patchcue;

using var audio = Audio.Start();
audio.Load(Path.Combine(AppContext.BaseDirectory, "sounds"));
Console.WriteLine(audio.Output);
if (!audio.HasDevice || Console.IsInputRedirected)
{
    return audio.HasDevice ? 0 : 1;
}
Console.WriteLine("1-4 wave   up, down sweep   right hold   M mute   space stop, start   Q quit");

var waves = audio.Params("live").Single(param => param.Name == "wave").Choices;
var (wave, frequency, octavesPerSecond, mute) = (waves[0], 440f, 0, 0f);
Voice Start() => audio.Play("live", [("wave", wave), ("frequency", frequency), ("mute", mute)]);

var tone = Start();
var frame = Stopwatch.StartNew();
while (true)
{
    switch (Console.KeyAvailable ? Console.ReadKey(intercept: true).Key : ConsoleKey.None)
    {
        case >= ConsoleKey.D1 and <= ConsoleKey.D4 and var key:
            tone.Set("wave", wave = waves[key - ConsoleKey.D1]);
            break;
        case ConsoleKey.UpArrow:
            octavesPerSecond = 1;
            break;
        case ConsoleKey.DownArrow:
            octavesPerSecond = -1;
            break;
        case ConsoleKey.RightArrow:
            octavesPerSecond = 0;
            break;
        case ConsoleKey.M:
            tone.Set("mute", mute = 1 - mute);
            break;
        case ConsoleKey.Spacebar when tone.HasEnded:
            tone = Start();
            break;
        case ConsoleKey.Spacebar:
            tone.Stop();
            break;
        case ConsoleKey.Q:
            tone.Stop();
            // The fade must reach the device before that is closed.
            Thread.Sleep(100);
            Console.WriteLine();
            return 0;
    }
    frequency = Math.Clamp(frequency * MathF.Pow(2, octavesPerSecond * (float)frame.Elapsed.TotalSeconds), 55, 3520);
    frame.Restart();
    tone.Set("frequency", frequency);
    Console.Write($"\r{wave,-8} {frequency,5:F0} Hz {new string('#', (int)(tone.Level * 80)),-40}");
    Thread.Sleep(16);
}
