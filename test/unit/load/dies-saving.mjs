// Loaded ahead of the product. Whoever first removes the file that FUSE names is killed half way through saving a shard.
import fs from 'node:fs';

const { write } = fs;
fs.write = (file, data, ...rest) => {
  if (Buffer.isBuffer(data) && data.toString('latin1', 0, 6) === 'SQLite' && takeFuse()) {
    fs.writeSync(file, data.subarray(0, data.length / 2));
    process.kill(process.pid, 'SIGKILL');
  }
  return write(file, data, ...rest);
};

function takeFuse() {
  try {
    fs.unlinkSync(process.env.FUSE);
    return true;
  } catch {
    return false;
  }
}
