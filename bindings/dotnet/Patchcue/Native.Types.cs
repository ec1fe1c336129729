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
        public Vector3 Velocity;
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
