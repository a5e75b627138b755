// An LSM6DSO on I2C: its identity, range, status, rate about Z and accelerations.
// It has no FIFO and no noise.

const ADDRESS = 0x6b;
const WHO_AM_I = 0x0f, CTRL2_G = 0x11, CTRL3_C = 0x12, STATUS = 0x1e, Z_LOW = 0x26, Z_HIGH = 0x27;
const X_ACCEL_LOW = 0x28, ACCEL_A_COUNT = 1.196; // mm/s2, in the firmware's range of 4 g
const SELF_CLEARING = 0x81; // the bits of CTRL3_C that ask for a reboot and a reset

/** `rate` gives the degrees a second, anticlockwise, that the gyro feels, and `accel` mm/s2. */
export function attachGyro(i2c, rate, accel) {
  const registers = new Uint8Array(256);
  registers[WHO_AM_I] = 0x6c;
  registers[STATUS] = 0b111;
  let pointer = 0, awaitsPointer = true;

  function sample() {
    const setting = registers[CTRL2_G];
    const isOn = setting >> 4 !== 0;
    const degreesPerCount = setting & 2 ? 0.004375 : 0.00875 * 2 ** ((setting >> 2) & 3);
    const z = isOn ? Math.max(-32768, Math.min(32767, Math.round(rate() / degreesPerCount))) : 0;
    registers[Z_LOW] = z;
    registers[Z_HIGH] = z >> 8;
    accel().forEach((value, axis) => {
      const counts = Math.round(value / ACCEL_A_COUNT);
      registers.set([counts, counts >> 8], X_ACCEL_LOW + 2 * axis);
    });
    registers[CTRL3_C] &= ~SELF_CLEARING;
  }

  i2c.onConnect = (address) => {
    sample();
    awaitsPointer = true;
    i2c.completeConnect(address === ADDRESS);
  };
  i2c.onWriteByte = (byte) => {
    if (awaitsPointer) pointer = byte;
    else registers[pointer++] = byte;
    awaitsPointer = false;
    i2c.completeWrite(true);
  };
  i2c.onReadByte = () => i2c.completeRead(registers[pointer++]);
}
