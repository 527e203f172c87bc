// Usage, once tsc has compiled it: INKTRACE_API_KEY=KEY node example.mjs HOST:PORT TEXT
import { ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { DetectorService, VerdictSchema } from "inktrace-client/detector";
import { ErrorInfoSchema } from "inktrace-client/error-details";

const [address, text] = process.argv.slice(2);
const detector = createClient(DetectorService, createGrpcTransport({ baseUrl: `http://${address}` }));
try {
  const { spans } = await detector.detect({ text }, { headers: { authorization: `Bearer ${process.env.INKTRACE_API_KEY}` }, timeoutMs: 60_000 });
  // Offsets count UTF-8 bytes.
  for (const span of spans) console.log(VerdictSchema.value[span.verdict].name, Buffer.from(text).toString("utf8", span.start, span.end));
} catch (error) {
  console.error(ConnectError.from(error).findDetails(ErrorInfoSchema)[0]?.reason ?? error);
  process.exitCode = 1;
}
