import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { anthropic } from './anthropic.ts';
import { gemini } from './gemini.ts';
import { openAiChat } from './openai-chat.ts';
import { openAiResponses } from './openai-responses.ts';
import { createScripts, type Entry } from './script.ts';

const protocols = [anthropic, openAiChat, openAiResponses, gemini];

/** A model on loopback that plays scripts, so that real agent CLIs run with no account or network. */
export async function startModel() {
  const { replyTo, ...scripts } = createScripts();
  const histories: Entry[][] = [];
  const credentials = new Set<string>();

  async function serve(request, response) {
    const protocol = protocols.find(({ matches }) => matches(new URL(request.url, 'http://model').pathname));
    if (!protocol) return response.writeHead(404).end();

    for (const name of ['authorization', 'x-api-key', 'x-goog-api-key']) credentials.add(request.headers[name]);
    const body = await json(request);
    // A request that offers no tools is a side request, such as for a title.
    const history = body.tools?.length ? protocol.history(body) : undefined;
    if (history) histories.push(history);
    const reply = history ? await replyTo(history) : { say: 'Scripted' };

    if (reply.error) {
      response.writeHead(reply.error, { 'content-type': 'application/json', ...reply.headers });
      return response.end(
        JSON.stringify(reply.failure ?? protocol.failure(reply.say ?? 'The script fails here.', reply.error)),
      );
    }
    response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
    for await (const event of protocol.events(body, reply)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    return response.end();
  }

  const server = createServer(
    (request, response) => void serve(request, response).catch((error) => response.destroy(error)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    ...scripts,
    url: `http://127.0.0.1:${server.address().port}`,
    sawKey: (key: string) => credentials.has(key) || credentials.has(`Bearer ${key}`),
    /** What users said in the latest request whose history holds `text`. */
    promptsBeside: (text: string) =>
      (histories.findLast((history) => history.some((entry) => entry.text.includes(text))) ?? [])
        .filter((entry) => entry.role === 'user')
        .map((entry) => entry.text),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
