// Stands in for navigator.serial. Its one port is the test server's: see web.py.
// As in a browser, a port that is lost stays dead, and the board comes back as another.

function openLine() {
  const line = new WebSocket(`ws://${location.host}/serial`);
  line.binaryType = "arraybuffer";
  return new Promise((resolve) => {
    line.onopen = () => resolve(line);
    line.onerror = () => resolve(undefined);
  });
}

class BridgedPort extends EventTarget {
  readable = null;
  writable = null;
  #lost = false;

  getInfo() {
    return { usbVendorId: 0x2e8a, usbProductId: 5 };
  }

  async open() {
    if (this.writable) throw new DOMException("The port is already open.", "InvalidStateError");
    const line = this.#lost ? undefined : await openLine();
    if (!line) throw new DOMException("Failed to open serial port.", "NetworkError");
    this.readable = new ReadableStream({
      start: (stream) => {
        line.onmessage = ({ data }) => stream.enqueue(new Uint8Array(data));
        line.onclose = () => {
          this.readable = null;
          this.#lost = true;
          stream.error(new DOMException("The device has been lost.", "NetworkError"));
          setTimeout(announce);
        };
      },
      cancel: () => {
        line.onmessage = line.onclose = null;
        line.close();
      },
    });
    this.writable = new WritableStream({ write: (bytes) => bytes.length && line.send(bytes) });
  }

  async close() {
    this.readable = this.writable = null;
  }
}

const serial = new EventTarget();
serial.requestPort = async () => new BridgedPort();

async function announce() {
  while (!(await fetch("/plugged")).ok) await new Promise((resolve) => setTimeout(resolve, 100));
  const event = new Event("connect");
  Object.defineProperty(event, "target", { value: new BridgedPort() });
  serial.dispatchEvent(event);
}

// Only the page itself: the scripts' sandbox keeps the browser's own, which refuses it.
if (window === top) Object.defineProperty(navigator, "serial", { value: serial });
