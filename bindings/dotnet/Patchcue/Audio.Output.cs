using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Patchcue.Native;

namespace Patchcue;

/// <summary>What the sound is heard on. Channels are in WAV's order.</summary>
public enum Speakers
{
    /// <summary>Left and right.</summary>
    Stereo,
    /// <summary>Left and right, through a model of the head.</summary>
    Headphones,
    /// <summary>Six channels.</summary>
    Surround51,
    /// <summary>Eight channels.</summary>
    Surround71,
}

/// <summary>One of the system's outputs. Keep its <paramref name="Id"/> in the game's options.</summary>
/// <param name="Id">What to choose it by.</param>
/// <param name="Name">What the system calls it.</param>
/// <param name="Channels">How many speakers it has.</param>
/// <param name="IsDefault">Whether the system would choose it.</param>
public sealed record OutputDevice(string Id, string Name, int Channels, bool IsDefault);

// The speakers, and the device.
public sealed unsafe partial class Audio
{
    /// <summary>What the sound is heard on. A change leaves a gap of a few blocks.</summary>
    public Speakers Speakers
    {
        get => patchcue_speakers(id);
        set => patchcue_set_speakers(id, value).Check();
    }

    /// <summary>The system's outputs. It waits for the system's answer, so call it when a menu opens.</summary>
    /// <exception cref="IOException">The system cannot say.</exception>
    public static IReadOnlyList<OutputDevice> Devices() => Collect<OutputDevice>(list =>
        patchcue_each_device(&AddDevice, list), () => new IOException(Text(patchcue_error())));

    /// <summary>Moves the sound to an output, or with null to the default. While that output is missing, the default plays.</summary>
    public void SetDevice(string? deviceId) => patchcue_set_device(id, deviceId).Check();

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void AddDevice(nint list, Device* device) =>
        Add(list, new OutputDevice(Text(device->Id), Text(device->Name), (int)device->Channels, device->IsDefault));
}
