using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Patchcue;

// A game's streams as a PatchcueReader. No exception may cross into the library.
internal sealed unsafe class StreamSource(Func<string, Stream> open)
{
    // The library learns only that a call failed, so this keeps the reason.
    public Exception? LastError { get; private set; }

    // It lives until the library releases this.
    public Native.Reader ToNative() =>
        new() { User = GCHandle.ToIntPtr(GCHandle.Alloc(this)), Open = &Open, Read = &Read, Close = &Close, Release = &Release };

    private Stream OpenSeekable(string path)
    {
        var stream = open(path);
        if (stream.CanSeek)
        {
            return stream;
        }
        using (stream)
        {
            var copy = new MemoryStream();
            stream.CopyTo(copy);
            return copy;
        }
    }

    private static T Target<T>(nint handle) => (T)GCHandle.FromIntPtr(handle).Target!;

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static nint Open(nint user, byte* path, ulong* size)
    {
        try
        {
            var stream = Target<StreamSource>(user).OpenSeekable(Native.Text(path));
            *size = (ulong)stream.Length;
            return GCHandle.ToIntPtr(GCHandle.Alloc(stream));
        }
        catch (Exception error)
        {
            Target<StreamSource>(user).LastError = error;
            return 0;
        }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static long Read(nint user, nint file, ulong offset, byte* bytes, nuint count)
    {
        try
        {
            var stream = Target<Stream>(file);
            stream.Position = (long)offset;
            return stream.Read(new Span<byte>(bytes, (int)Math.Min(count, (nuint)int.MaxValue)));
        }
        catch (Exception error)
        {
            Target<StreamSource>(user).LastError = error;
            return -1;
        }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void Close(nint user, nint file)
    {
        try
        {
            Target<Stream>(file).Dispose();
        }
        catch (Exception error)
        {
            Target<StreamSource>(user).LastError = error;
        }
        GCHandle.FromIntPtr(file).Free();
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void Release(nint user) => GCHandle.FromIntPtr(user).Free();
}
