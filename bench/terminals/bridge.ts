/** The peers' server: each WebSocket gets the program that its URL names on a PTY, at once or in batches. */
import { createServer } from 'node:http';
import { spawn } from '@lydell/node-pty';
import { WebSocketServer } from 'ws';

const server = createServer().listen(process.argv[2], () => console.log('listening'));

new WebSocketServer({ server }).on('connection', (socket, { url }) => {
  const { command, size, batchMs } = JSON.parse(decodeURIComponent(url.slice(1)));
  const pty = spawn(command[0], command.slice(1), { ...size, name: 'xterm-256color', encoding: null });
  const batch = [];
  pty.onData((bytes) => {
    if (!batchMs) socket.send(bytes);
    else if (batch.push(bytes) === 1) setTimeout(() => socket.send(Buffer.concat(batch.splice(0))), batchMs);
  });
  socket.on('message', (keys: Buffer) => pty.write(keys)).on('close', () => pty.kill());
});
