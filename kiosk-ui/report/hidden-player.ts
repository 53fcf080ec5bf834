import { html, type TemplateResult } from 'lit';
import { ReportPart } from './report-part.ts';

/** The hidden video, or with `--stills` the hidden image of the current frame. */
export class HiddenPlayer extends ReportPart {
  static override properties = { missing: { state: true }, playing: { state: true } };
  declare missing: boolean;
  declare playing: boolean;
  /** The frame that the video is on, which tells a seek made elsewhere from the video's own progress. */
  #shown = 0;

  protected override updated(): void {
    const video = this.querySelector('video');
    if (!video || this.frame === this.#shown) return;
    this.#shown = this.frame;
    video.currentTime = (this.frame + 0.5) / this.report.fps;
  }

  #follow(video: HTMLVideoElement): void {
    this.#shown = Math.min(this.frameCount - 1, Math.floor(video.currentTime * this.report.fps));
    this.seek(this.#shown);
  }

  /** `timeupdate` comes only four times a second, too seldom for the cursor and the gaze marker. */
  #followWhilePlaying(video: HTMLVideoElement): void {
    this.playing = !video.paused;
    this.#follow(video);
    if (!video.paused) requestAnimationFrame(() => this.#followWhilePlaying(video));
  }

  #toggle(): void {
    const video = this.querySelector('video');
    if (video?.paused) void video.play();
    else video?.pause();
  }

  /** Without the browser's controls, which would cover the hands and whatever they hold. */
  #video(): TemplateResult {
    return html`
      <video
        src="hidden.mp4" muted preload="auto" aria-label="Hidden video" @click=${this.#toggle}
        @play=${({ target }: Event) => this.#followWhilePlaying(target as HTMLVideoElement)}
        @seeking=${({ target }: Event) => this.#follow(target as HTMLVideoElement)}
        @error=${() => (this.missing = true)}
      ></video>`;
  }

  #still(): TemplateResult {
    const address = this.report.stills[this.frame].split('/').map(encodeURIComponent).join('/');
    return html`
      <img src=${address} alt="Hidden image" @error=${() => (this.missing = true)} @load=${() => (this.missing = false)}>`;
  }

  override render(): TemplateResult {
    const { frame, frameCount } = this;
    const { stills, files, hiding } = this.report;
    const caption = [`Frame ${frame + 1} of ${frameCount}`, ...files.slice(frame, frame + 1)].join(' · ');
    return html`
      <header>
        <h2>Hidden ${stills.length > 0 ? 'images' : 'video'}</h2>
        <p>${hiding}</p>
        <button class="play" ?hidden=${stills.length > 0} @click=${this.#toggle}>${this.playing ? 'Pause' : 'Play'}</button>
        <button aria-label="Previous frame" ?disabled=${frame === 0} @click=${() => this.seek(frame - 1)}>‹</button>
        <button aria-label="Next frame" ?disabled=${frame === frameCount - 1} @click=${() => this.seek(frame + 1)}>›</button>
      </header>
      ${stills.length > 0 ? this.#still() : this.#video()}
      <footer>${this.missing ? 'It cannot be shown. Keep this report in the folder where it was written.' : caption}</footer>
    `;
  }
}

customElements.define('hidden-player', HiddenPlayer);
