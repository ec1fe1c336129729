using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Patchcue.Native;

namespace Patchcue;

// Loading, and listing what is loaded.
public sealed unsafe partial class Audio
{
    /// <summary>The names of the cues that are loaded, in order.</summary>
    public IReadOnlyList<string> Cues => Collect<string>(list => patchcue_each_cue(id, &AddText, list));

    /// <summary>Where the sound goes: the device's name, or why there is none.</summary>
    public string Output => Collect<string>(list => patchcue_output(id, &AddText, list))[0];

    /// <summary>Loads every patch and audio file below a folder, each as a cue named by its path without its extension; or a <c>.cues</c> file.</summary>
    /// <exception cref="PatchException">Some files are wrong. The good ones are loaded.</exception>
    public void Load(string folder) => patchcue_load(id, folder).Check();

    /// <summary>Unloads a folder. The voices of its cues fade out.</summary>
    public void Unload(string folder) => patchcue_unload(id, folder).Check();

    /// <summary>As <see cref="Load"/>, for files in memory by path. They replace any bank of that name.</summary>
    public void LoadFiles(string bank, IEnumerable<KeyValuePair<string, byte[]>> files)
    {
        var (copies, pins) = (new List<Native.File>(), new List<GCHandle>());
        try
        {
            foreach (var (path, bytes) in files)
            {
                pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
                copies.Add(new(Size: (nuint)bytes.Length, Data: pins[^1].AddrOfPinnedObject(), Path: Marshal.StringToCoTaskMemUTF8(path)));
            }
            fixed (Native.File* first = CollectionsMarshal.AsSpan(copies))
            {
                patchcue_load_files(id, bank, first, (nuint)copies.Count).Check();
            }
        }
        finally
        {
            copies.ForEach(file => Marshal.FreeCoTaskMem(file.Path));
            pins.ForEach(pin => pin.Free());
        }
    }

    /// <summary>As <see cref="LoadFiles"/>, for files that the game opens. Recordings are read as they play.</summary>
    /// <param name="bank">Its name.</param>
    /// <param name="paths">Those of its files, or of one <c>.cues</c> file.</param>
    /// <param name="open">
    /// Gives a new stream for a path on each call, from any thread but the audio thread, for as long as the bank
    /// is in use. A stream that cannot seek is read whole.
    /// </param>
    public void LoadStreams(string bank, IEnumerable<string> paths, Func<string, Stream> open)
    {
        ArgumentNullException.ThrowIfNull(open);
        var source = new StreamSource(open);
        var copies = paths.ToArray().Select(Marshal.StringToCoTaskMemUTF8).ToArray();
        var result = patchcue_load_reader(id, bank, copies, (nuint)copies.Length, source.ToNative());
        Array.ForEach(copies, Marshal.FreeCoTaskMem);
        if (result == Result.Files && source.LastError is { } cause)
        {
            throw new PatchException($"{Text(patchcue_error())}\n{cause.Message}", cause);
        }
        result.Check();
    }

    /// <summary>Unloads what <see cref="LoadFiles"/> or <see cref="LoadStreams"/> loaded.</summary>
    public void UnloadFiles(string bank) => patchcue_unload_files(id, bank).Check();

    /// <summary>A cue's parameters.</summary>
    public IReadOnlyList<Param> Params(string cue) => Collect<Param>(list => patchcue_each_param(id, cue, &AddParam, list));

    /// <summary>The names of a cue's triggers.</summary>
    public IReadOnlyList<string> Triggers(string cue) => Collect<string>(list => patchcue_each_trigger(id, cue, &AddText, list));

    /// <summary>A line for each play that was lost and each file that was reloaded or broken since the last call.</summary>
    public IReadOnlyList<string> TakeNotices() => Collect<string>(list => patchcue_each_notice(id, &AddText, list));

    private static List<T> Collect<T>(Func<nint, Result> each, Func<Exception>? failure = null)
    {
        var list = new List<T>();
        var handle = GCHandle.Alloc(list);
        var result = each(GCHandle.ToIntPtr(handle));
        handle.Free();
        return result == Result.Ok ? list : throw failure?.Invoke() ?? result.ToException();
    }

    private static void Add<T>(nint list, T item) => ((List<T>)GCHandle.FromIntPtr(list).Target!).Add(item);

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void AddText(nint list, byte* text) => Add(list, Text(text));

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void AddParam(nint list, Native.Param* param)
    {
        var choices = new string[(int)param->ChoiceCount];
        for (var index = 0; index < choices.Length; index++)
        {
            choices[index] = Text(param->Choices[index]);
        }
        Add(list, new Param(Text(param->Name), param->Default, param->Min, param->Max, choices));
    }
}
