using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Patchcue.Native;

namespace Patchcue;

// Recordings, the tempo clock and events.
public sealed unsafe partial class Audio
{
    /// <summary>The beats since the tempo clock's first, with their fraction, once it has been started.</summary>
    public double? Beat => patchcue_beat(id) is var beat && !double.IsNaN(beat) ? beat : null;

    /// <summary>Starts the tempo clock afresh, with no play to follow.</summary>
    public bool SetTempo(Tempo tempo, double at = 0) => patchcue_set_tempo(id, tempo, at).Check();

    /// <summary>The length and loop of a cue that is an audio file.</summary>
    public RecordingInfo Recording(string cue) => patchcue_recording_info(id, cue, out var info).Check() ? info : default;

    /// <summary>The markers of a cue that is an audio file, in order.</summary>
    public IReadOnlyList<Marker> Markers(string cue) => Collect<Marker>(list => patchcue_each_marker(id, cue, &AddMarker, list));

    /// <summary>
    /// Decodes what each playing recording needs next, and waits for that. If you fill faster than real time,
    /// call this before each tenth of a second. Never call it on an audio thread.
    /// </summary>
    public void ReadAhead() => patchcue_read_ahead(id).Check();

    /// <summary>What has happened since the last call, oldest first. If nothing has, it makes no garbage.</summary>
    public ReadOnlySpan<AudioEvent> TakeEvents()
    {
        List<AudioEvent>? events = null;
        // The variable is on the stack, so it stays where it is.
        patchcue_each_event(id, &AddEvent, Unsafe.AsPointer(ref events)).CheckUnlessStale();
        return CollectionsMarshal.AsSpan(events);
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void AddMarker(nint list, byte* name, double seconds) => Add(list, new Marker(Text(name), seconds));

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void AddEvent(void* list, Event* given)
    {
        var voice = new Voice(given->Voice);
        var name = Text(given->Name);
        (Unsafe.AsRef<List<AudioEvent>?>(list) ??= []).Add(given->Kind switch
        {
            EventKind.Ended => new EndedEvent(voice, name, given->Ending, given->Time),
            EventKind.Beat => new BeatEvent(given->Bar, (int)given->Beat, given->Time),
            EventKind.Marker => new MarkerEvent(voice, name, given->Time),
            _ => new TriggerEvent(voice, name, given->Velocity, given->Time),
        });
    }
}
