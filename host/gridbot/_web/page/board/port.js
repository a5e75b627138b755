// A board's serial port. The page owns it, so Stop reaches the robot while Python is busy.

const BAUD = 115200;

export class Port {
  plugged = true;
  #port;
  #listeners;
  /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
  #reader;
  /** @type {WritableStreamDefaultWriter<Uint8Array> | undefined} */
  #writer;
  #reading = Promise.resolve();

  /**
   * @param {SerialPort} port
   * @param {{bytes(bytes: Uint8Array): void, gone(reason: string): void, back(): void}} listeners
   */
  constructor(port, listeners) {
    this.#port = port;
    this.#listeners = listeners;
    navigator.serial.addEventListener("disconnect", this.#onPortDisconnected);
    navigator.serial.addEventListener("connect", this.#onPortConnected);
  }

  /** Open the port, unless it is open. This throws if it is unplugged or taken. */
  async open() {
    if (this.#writer) return;
    await this.#reading;
    await this.#port.open({ baudRate: BAUD });
    this.#writer = this.#port.writable?.getWriter();
    this.#reading = this.#readUntilGone(this.#port);
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    // A port that cannot be written is found out by its reader.
    this.#writer?.write(bytes).catch(() => {});
  }

  /** What has been written is sent first. */
  async close() {
    navigator.serial.removeEventListener("disconnect", this.#onPortDisconnected);
    navigator.serial.removeEventListener("connect", this.#onPortConnected);
    const writer = this.#writer;
    this.#writer = undefined;
    await writer?.close().catch(() => {});
    await this.#reader?.cancel().catch(() => {});
    await this.#reading;
  }

  /**
   * A board that restarts comes back as a new port. Only one that appears while ours is away is
   * taken for it, so that another board of the same make is left alone.
   * @param {Event} event
   */
  #onPortConnected = (event) => {
    const port = /** @type {SerialPort} */ (event.target);
    const sameMake = JSON.stringify(port.getInfo()) === JSON.stringify(this.#port.getInfo());
    if (!sameMake || this.plugged) return;
    this.#port = port;
    this.plugged = true;
    this.#listeners.back();
  };

  /** @param {Event} event */
  #onPortDisconnected = ({ target }) => target === this.#port && this.#lose("it was unplugged");

  /** @param {string} reason */
  #lose(reason) {
    if (!this.plugged) return;
    this.plugged = false;
    this.#listeners.gone(reason);
  }

  /** @param {SerialPort} port */
  async #readUntilGone(port) {
    const writer = this.#writer;
    let reason = "it was closed";
    // After a passing fault, such as a framing error, the port offers a new stream.
    for (let ended = false; !ended && port.readable; ) {
      const reader = port.readable.getReader();
      this.#reader = reader;
      try {
        for (let read = await reader.read(); !read.done; read = await reader.read()) {
          this.#listeners.bytes(read.value);
        }
        ended = true;
      } catch (error) {
        reason = error instanceof Error ? error.message : String(error);
      }
      reader.releaseLock();
    }
    this.#reader = this.#writer = undefined;
    if (port === this.#port) this.#lose(reason);
    writer?.releaseLock();
    await port.close().catch(() => {});
  }
}
