using System.Numerics;
using System.Runtime.InteropServices;

namespace Patchcue;

// The structs of patchcue.h, field for field.
internal static unsafe partial class Native
{
    public enum Result { Ok, Files, Unknown, Refused, Invalid, Stale, Panic }

    public readonly record struct Id(ulong Value);

    [StructLayout(LayoutKind.Sequential)]
    public struct Settings
    {
        public uint Size, Rate, MaxVoices, MaxVirtual, Queue;
        public float BufferSeconds;
        public ulong Seed;
        public bool HasSeed, HotReload;
        public Speakers Speakers;
        public float Budget;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Play
    {
        public uint Size;
        public float Gain, Pan, Pitch;
        public double At;
        public ulong Seed;
        public nint Bus;
        public Value* Values;
        public nuint ValueCount;
        public Vector3 Position;
        public bool HasPosition, HasSeed, HasVelocity;
        public Vector3 Velocity, Facing;
        public float Occlusion;
        public Send* Sends;
        public nuint SendCount;
        public nint Input;
        public double From;
        public bool IsLooping, HasTempo;
        public float FadeIn;
        public Id CrossfadeFrom;
        public Tempo Tempo;
        public double NotBefore;
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly record struct Send(nint Bus, float Gain);

    public enum EventKind { Ended, Beat, Marker, Trigger }

    [StructLayout(LayoutKind.Sequential)]
    public struct Event
    {
        public EventKind Kind;
        public Ending Ending;
        public double Time;
        public Id Voice;
        public byte* Name;
        public long Bar;
        public uint Beat;
        public float Velocity;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Device
    {
        public byte* Id, Name;
        public uint Channels;
        public bool IsDefault;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Reader
    {
        public nint User;
        public delegate* unmanaged[Cdecl]<nint, byte*, ulong*, nint> Open;
        public delegate* unmanaged[Cdecl]<nint, nint, ulong, byte*, nuint, long> Read;
        public delegate* unmanaged[Cdecl]<nint, nint, void> Close;
        public delegate* unmanaged[Cdecl]<nint, void> Release;
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly record struct Value(nint Param, float Number, nint Choice);

    [StructLayout(LayoutKind.Sequential)]
    public readonly record struct File(nint Path, nint Data, nuint Size);

    [StructLayout(LayoutKind.Sequential)]
    public struct Param
    {
        public byte* Name;
        public byte** Choices;
        public nuint ChoiceCount;
        public float Default, Min, Max;
    }

    public static string Text(byte* text) => Marshal.PtrToStringUTF8((nint)text) ?? "";

    public static byte Flag(bool flag) => flag ? (byte)1 : (byte)0;

    // A busy moment must not end the game, so a refusal is false and not an exception.
    public static bool Check(this Result result) => result switch
    {
        Result.Ok => true,
        Result.Refused => false,
        _ => throw result.ToException(),
    };

    // For the calls that can come late, from other threads, while a game shuts down.
    public static bool CheckUnlessStale(this Result result) => result != Result.Stale && result.Check();

    public static Exception ToException(this Result result) => result switch
    {
        Result.Files => new PatchException(Text(patchcue_error())),
        Result.Unknown or Result.Invalid => new ArgumentException(Text(patchcue_error())),
        Result.Stale => new ObjectDisposedException(nameof(Audio)),
        _ => new InvalidOperationException(Text(patchcue_error())),
    };
}
