const net = require('node:net');
const readline = require('node:readline');
const vscode = require('vscode');

// The test listens and we connect, so that a reloaded window finds it again. One JSON message a line.
exports.activate = () => {
  const socket = net.connect(process.env.SEXTANT_DRIVER_SOCKET);
  readline.createInterface({ input: socket }).on('line', async (line) => {
    const { id, source, args } = JSON.parse(line);
    try {
      const result = await new Function('require', `return ${source}`)(require)(vscode, ...args);
      socket.write(`${JSON.stringify({ id, result })}\n`);
    } catch (error) {
      socket.write(`${JSON.stringify({ id, error: String(error?.stack ?? error) })}\n`);
    }
  });
};
