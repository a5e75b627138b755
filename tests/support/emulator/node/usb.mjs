// The PC's end of the USB serial port.

const BUFFER_CONTROL = 0x80; // in the controller's RAM: 8 bytes for each endpoint, IN first
const AVAILABLE = 1 << 10;
const PACKET_NS = 100e3; // until the PC has fetched a packet that the board offers

export class UsbSerial {
  constructor(library, mcu, onData) {
    this.connected = false;
    this.reading = true;
    this.cdc = new library.USBCDC(mcu.usbCtrl);
    this.cdc.onDeviceConnected = () => { this.connected = true; };
    this.cdc.onSerialData = onData;

    // The library takes a packet the moment that it is offered. Here it waits for the PC.
    const controller = mcu.usbCtrl;
    const take = controller.DPRAMUpdated.bind(controller);
    let offered = null;
    this.fetch = mcu.clock.createAlarm(() => {
      if (!offered || !this.reading) return;
      take(...offered);
      offered = null;
    });
    controller.DPRAMUpdated = (offset, value) => {
      if (offset === BUFFER_CONTROL + 8 * this.cdc.inEndpoint && value & AVAILABLE) {
        offered = [offset, value];
        this.fetch.schedule(PACKET_NS);
      } else {
        take(offset, value);
      }
    };
  }

  /** A PC that has the port open and does not read it fetches nothing. */
  setReading(reading) {
    this.reading = reading;
    this.fetch.schedule(PACKET_NS);
  }

  /** Move as many bytes as fit from the front of `bytes` to the board. */
  send(bytes) {
    if (!this.connected || !bytes.length) return;
    // Only sendSerialByte starts a transfer. Queuing the others first makes whole packets.
    const { txFIFO } = this.cdc;
    while (bytes.length > 1 && txFIFO.itemCount < txFIFO.size - 1) txFIFO.push(bytes.shift());
    if (!txFIFO.full) this.cdc.sendSerialByte(bytes.shift());
  }
}
