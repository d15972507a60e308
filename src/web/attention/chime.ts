import type { Notice } from '../../contract/attention.ts';

/** In hertz: rising asks, falling ends, and low has gone wrong. */
const TONES = { 'needs-you': [660, 880], finished: [784, 587], failed: [330, 247] };

const TONE_SECONDS = 0.14;
const FADE_SECONDS = 0.5;

export function chime(reason: Notice['reason']) {
  const audio = new AudioContext();
  for (const [index, frequency] of TONES[reason].entries()) {
    const start = index * TONE_SECONDS;
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(0.15, start + 0.01)
      .exponentialRampToValueAtTime(0.001, start + FADE_SECONDS);
    const tone = new OscillatorNode(audio, { frequency });
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
  }
  setTimeout(() => void audio.close(), 2000 * FADE_SECONDS);
}
