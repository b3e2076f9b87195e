// Preloaded into server-everything, which would listen on every interface and not say which port it got.
import net from 'node:net';

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => process.send(this.address().port));
};
