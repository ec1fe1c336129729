//! Audio files as encoders, recorders, taggers and accidents leave them.

use std::ops::Range;
use std::process::Command;
use std::sync::Arc;

use patchcue::nodes::Clip;

use crate::audio_files::*;
use crate::clips;
use crate::rig::*;

/// A second of two sweeps over noise, so that a shift of one frame or a swap of sides shows.
const STEREO: &str = "aevalsrc=.4*sin(2000*t+3000*t*t)+.02*random(0)|.3*sin(5000*t-900*t*t):s=48000:d=1";
/// A tone in each speaker of 5.1.
const SURROUND: &str = "aevalsrc=sin(900*t)/4|sin(1500*t)/4|sin(2300*t)/4|sin(300*t)/4|sin(3100*t)/4|sin(4300*t)/4:c=5.1:s=48000:d=0.5";

fn decode(bytes: &[u8]) -> Result<Arc<Clip>, String> {
    clips::decode(bytes.to_vec(), 1 << 24)
}

fn sides(bytes: &[u8]) -> Vec<Vec<f32>> {
    decode(bytes).unwrap().channels().iter().map(|side| side.samples().to_vec()).collect()
}

#[track_caller]
fn assert_same(name: &str, found: &[Vec<f32>], expected: &[Vec<f32>], error: f32) {
    assert_eq!((name, found.len(), found[0].len()), (name, expected.len(), expected[0].len()));
    let errors = found.concat().into_iter().zip(expected.concat()).map(|(a, b)| (a - b).abs());
    let worst = errors.fold(0.0, f32::max);
    assert!(worst <= error, "{name} is off by {worst}");
}

/// Whole numbers at 8 kHz, with no channel mask.
fn plain_wav(channels: u32, frame_bytes: u32, bits: u32, chunks: &[u8]) -> Vec<u8> {
    let format = words(&[1 | channels << 16, 8000, 8000 * frame_bytes, frame_bytes | bits << 16]);
    chunk("RIFF", &[b"WAVE", &chunk("fmt ", &format)[..], chunks].concat())
}

/// With what looks like MP3 frames in it, as a cover picture has.
fn id3v2() -> Vec<u8> {
    [&b"ID3\x04\0\0\0\0\x10\0"[..], &[0xff, 0xfb, 0x10, 0xc4].repeat(512)].concat()
}

fn trailing_tags() -> Vec<u8> {
    let ape = |flags| [&b"APETAGEX"[..], &words(&[2000, 32 + 800, 1, flags, 0, 0])].concat();
    let picture = [0xff, 0xfb, 0x10, 0xc4].repeat(200);
    [ape(0xa000_0000), picture, ape(0x8000_0000), b"TAG".to_vec(), vec![0; 125]].concat()
}

#[test]
fn each_format_decodes_as_ffmpeg_decodes_it_and_at_its_true_length() {
    for (name, options) in [
        ("s24.wav", "-c:a pcm_s24le"),
        ("u8.wav", "-c:a pcm_u8"),
        ("s32.wav", "-c:a pcm_s32le"),
        ("f64.wav", "-c:a pcm_f64le"),
        ("mulaw.wav", "-c:a pcm_mulaw"),
        ("broadcast.wav", "-write_bext 1 -write_peak on"),
        ("rf64.wav", "-rf64 always"),
        ("s16.aiff", "-write_id3v2 1"),
        ("s24.aiff", "-c:a pcm_s24be"),
        ("sowt.aifc", "-c:a pcm_s16le"),
        ("f32.aifc", "-c:a pcm_f32be"),
        ("a.flac", ""),
        ("flac.oga", ""),
        ("a.ogg", "-c:a libvorbis"),
        ("a.mp3", ""),
        ("tagged.mp3", "-write_id3v1 1 -id3v2_version 3 -q:a 2"),
        ("music.opus", ""),
        ("short.opus", "-frame_duration 2.5"),
        ("long.opus", "-frame_duration 120"),
        ("hybrid.opus", "-application voip -b:a 28k"),
        ("speech.opus", "-application voip -b:a 8k -ac 1"),
    ] {
        let bytes = encode(STEREO, &format!("-metadata title=Tone {options}"), name);
        let decoder = if name.ends_with("opus") { "-request_sample_fmt flt -c:a libopus" } else { "" };
        let reference = ffmpeg(&format!("{decoder} -i input -c:a pcm_f32le"), &bytes, "plain.wav");
        let reference = hound::WavReader::new(&reference[..]).unwrap();
        let channels = usize::from(reference.spec().channels);
        let samples: Vec<f32> = reference.into_samples().map(Result::unwrap).collect();
        let side = |side| samples[side..].iter().step_by(channels).copied().take(48_000).collect();
        let found = sides(&bytes);
        assert_eq!((name, found[0].len()), (name, 48_000));
        // In these two modes the Opus decoder differs a little from libopus, in the right channel.
        let error = if matches!(name, "short.opus" | "hybrid.opus") { 0.01 } else { 2e-4 };
        assert_same(name, &found, &Vec::from_iter((0..channels).map(side)), error);

        assert_says(decode(&bytes[..bytes.len() * 2 / 3 + 1]), &["cut off"]);
        assert!(decode(&bytes[..20]).is_err(), "{name}");
    }
}

#[test]
fn a_file_written_to_a_pipe_is_whole() {
    let expected = sides(&encode(STEREO, "", "a.wav"));
    for format in ["wav", "flac"] {
        assert_same(
            format,
            &sides(&encode(STEREO, &format!("-sample_fmt s16 -f {format}"), "-")),
            &expected,
            0.0,
        );
    }
    let piped = Command::new("sox").args("-n -r 8000 -b 16 -t aiff - synth 1 sine 300".split(' ')).output();
    assert_eq!(sides(&piped.unwrap().stdout)[0].len(), 8000);
    // With no header to count its frames, and its largest frames first.
    let fading = "aevalsrc=random(0)*lt(t\\,0.5):s=48000:d=3";
    assert!(sides(&encode(fading, "-q:a 2 -f mp3", "-"))[0].len() >= 144_000);
}

#[test]
fn tags_around_a_file_change_nothing() {
    for name in ["a.flac", "a.mp3", "a.ogg", "a.wav"] {
        let bytes = encode(STEREO, "", name);
        let tagged = [id3v2(), bytes.clone(), trailing_tags()].concat();
        assert_same(name, &sides(&tagged), &sides(&bytes), 0.0);
    }
}

#[test]
fn joined_files_play_one_after_another_without_a_gap() {
    for name in ["a.ogg", "a.opus", "a.mp3"] {
        // Both have the same serial number.
        let first = encode(STEREO, "-fflags +bitexact -write_id3v1 1 -metadata title=One", name);
        let second = encode(STEREO, "-fflags +bitexact -t 0.3", name);
        let joined = sides(&first).into_iter().zip(sides(&second)).map(|(a, b)| [a, b].concat());
        assert_same(name, &sides(&[&first[..], &second].concat()), &Vec::from_iter(joined), 0.0);
        assert_says(decode(&[first, encode(STEREO, "-ac 1", name)].concat()), &["channels"]);
    }
}

#[test]
fn surround_is_mixed_down_alike_in_every_format() {
    let middle = |bytes: &[u8]| Vec::from_iter(sides(bytes).iter().map(|side| side[4000..20_000].to_vec()));
    let expected = middle(&encode(SURROUND, "", "a.wav"));
    for (name, options) in [("a.flac", ""), ("a.aiff", ""), ("a.ogg", "-q:a 8"), ("a.opus", "-b:a 600k")] {
        assert_same(name, &middle(&encode(SURROUND, options, name)), &expected, 0.01);
    }
    // Four channels with no mask are the corners: the last is right behind, and not low frequencies.
    let quad = sides(&plain_wav(4, 8, 16, &chunk("data", &[0, 0, 0, 0, 0, 0, 0, 0x40])));
    assert_same("quad", &quad, &[vec![0.0], vec![0.5 / (1.0 + 2f32.sqrt())]], 1e-6);
}

#[test]
fn a_wav_with_a_careless_header_reads_the_same() {
    let samples = [0x20_0001, -0x40_0000i32].repeat(50);
    let expected = [Vec::from_iter(samples.iter().map(|&sample| sample as f32 / 8_388_608.0))];
    let in_words = |pack: fn(u32) -> u32| words(&Vec::from_iter(samples.iter().map(|&x| pack(x as u32))));
    let packed: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()[..3].to_vec()).collect();
    let data = chunk("data", &packed);
    let with_word = |at: usize, word: u32| {
        let mut bytes = plain_wav(1, 3, 24, &data);
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        bytes
    };
    for (name, bytes) in [
        ("low in four bytes", plain_wav(1, 4, 24, &chunk("data", &in_words(|x| x)))),
        ("high in four bytes", plain_wav(1, 4, 24, &chunk("data", &in_words(|x| x << 8)))),
        ("20 bits", plain_wav(1, 3, 20, &data)),
        ("no padding", plain_wav(1, 3, 24, &[chunk("note", b"odd"), data.clone()].concat())),
        ("a bad list", plain_wav(1, 3, 24, &[chunk("LIST", b"INFOINAM\xff\xff\0\0"), data.clone()].concat())),
        ("a short RIFF size", with_word(4, 328)),
        ("no RIFF size", with_word(4, 0)),
        ("no data size", with_word(40, 0)),
        ("the file's size for the data's", with_word(40, 344)),
        ("SoX's size for a pipe", with_word(40, 0x7fff_f000)),
    ] {
        assert_same(name, &sides(&bytes), &expected, 0.0);
    }
}

/// A FLAC of 192 frames of 32-bit stereo, with each channel constant.
fn flac_32(is_joint: bool) -> Vec<u8> {
    let checksum = |bytes: &[u8], bits: u32, polynomial: u32| {
        let step = |sum: u32, _| if sum >> (bits - 1) == 1 { sum << 1 ^ polynomial } else { sum << 1 };
        bytes.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << (bits - 8), step))
    };
    let layout = 8000u64 << 44 | 1 << 41 | 31 << 36 | 192;
    let header = [&b"fLaC\x80\0\0\x22\0\xc0\0\xc0"[..], &[0; 6], &layout.to_be_bytes(), &[0; 16]].concat();
    let mut frame = vec![0xff, 0xf8, 0x10, if is_joint { 0x80 } else { 0x10 }, 0];
    frame.push(checksum(&frame, 8, 0x107) as u8);
    frame.extend([0, 0x40, 0, 0, 0, 0, 0x20, 0, 0, 0]);
    frame.extend(is_joint.then_some(0));
    frame.extend((checksum(&frame, 16, 0x1_8005) as u16).to_be_bytes());
    [header, frame].concat()
}

#[test]
fn what_cannot_be_read_whole_and_right_is_refused_by_name() {
    assert_same("32 bits", &sides(&flac_32(false)), &[vec![0.5; 192], vec![0.25; 192]], 0.0);
    assert_says(decode(&flac_32(true)), &["32-bit FLAC", "24 bits"]);
    for (name, cause) in [("a.m4a", "M4A"), ("a.aac", "AAC"), ("a.caf", "CAF"), ("a.webm", "WebM")] {
        assert_says(decode(&encode(STEREO, "-t 0.1", name)), &[cause, "Opus or MP3"]);
    }
    assert_says(decode(b"version https://git-lfs.github.com/spec/v1\n"), &["git lfs pull"]);
    for name in ["a.flac", "a.ogg", "a.opus"] {
        let mut bytes = encode(STEREO, "", name);
        let at = bytes.len() * 3 / 4;
        bytes[at] ^= 0x55;
        assert_says(decode(&bytes), &["damaged"]);
    }
}

fn loop_of(bytes: &[u8]) -> Option<Range<usize>> {
    decode(bytes).unwrap().loop_frames()
}

#[test]
fn a_sampler_chunk_names_its_last_frame() {
    let data = chunk("data", &[0; 200]);
    let sampler = |count, first, last| {
        chunk("smpl", &words(&[0, 0, 0, 60, 0, 0, 0, count, 0, 0, 0, first, last, 0, 0]))
    };
    for (chunks, expected) in [
        ([data.clone(), sampler(1, 10, 59)], Some(10..60)),
        ([sampler(1, 0, 99), data.clone()], Some(0..100)),
        ([data.clone(), sampler(1, 10, 100)], Some(10..100)),
        ([data.clone(), sampler(1, 100, 200)], None),
        ([data.clone(), sampler(1, 0, 0)], None),
        ([data.clone(), sampler(0, 10, 59)], None),
    ] {
        assert_eq!(loop_of(&plain_wav(1, 2, 16, &chunks.concat())), expected);
    }
}

#[test]
fn an_aiff_loops_between_its_markers() {
    let mut bytes = encode(STEREO, "", "a.aiff");
    bytes.extend(b"MARK\0\0\0\x14\0\x02\0\x07\0\0\x01\0\x02go\0\0\x09\0\0\x03\0\0\0");
    bytes.extend(b"INST\0\0\0\x14\x3c\0\0\x7f\x01\x7f\0\0\0\x01\0\x07\0\x09\0\0\0\0\0\0");
    let size = bytes.len() as u32 - 8;
    bytes[4..8].copy_from_slice(&size.to_be_bytes());
    assert_eq!(loop_of(&bytes), Some(256..768));
}

#[test]
fn comments_give_a_loop_in_each_engines_spelling() {
    for (name, tags, expected) in [
        ("a.ogg", "LOOPSTART=1000 LOOPLENGTH=500", Some(1000..1500)),
        ("a.opus", "LOOPSTART=1000 LOOPEND=1500", Some(1000..1500)),
        ("a.flac", "loop_start=0:00.25 loop_end=0.5", Some(12_000..24_000)),
        ("a.flac", "LoopStart=1000", Some(1000..48_000)),
        ("a.ogg", "LOOPSTART=soon", None),
    ] {
        let options: String = tags.split(' ').map(|tag| format!(" -metadata {tag}")).collect();
        assert_eq!(loop_of(&encode(STEREO, &options, name)), expected, "{tags}");
    }
}
