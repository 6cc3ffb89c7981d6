import { type Served, serveOnLoopback } from './loopback.js';

export interface LlmCall {
  model: string;
  /** The system message and the user message. */
  instructions: string;
  data: string;
  /** The whole request. */
  body: Record<string, unknown>;
}

const FAKE_USAGE = { prompt_tokens: 400, completion_tokens: 100 };

/** A 200 whose content is `value`: text as it is, and anything else as JSON. */
export function completion(value: unknown, choice: object = {}, usage: object | null = FAKE_USAGE): Served {
  const message = { role: 'assistant', content: typeof value === 'string' ? value : JSON.stringify(value) };
  return { body: { object: 'chat.completion', choices: [{ finish_reason: 'stop', message, ...choice }], usage } };
}

export function llmError(status: number, code: string | null = null, message = 'no'): Served {
  return { status, headers: { 'retry-after': '0' }, body: { error: { code, message } } };
}

/** An OpenAI-compatible endpoint that lasts until the test ends. `calls` is its own record of what it was asked. */
export async function startFakeLlm(answer: (call: LlmCall) => Served | Promise<Served>) {
  const calls: LlmCall[] = [];
  const { url, received, close } = await serveOnLoopback(({ path, text }) => {
    if (path !== '/v1/chat/completions') return llmError(404);
    const body = JSON.parse(text);
    const call = { model: body.model, instructions: body.messages[0].content, data: body.messages[1].content, body };
    calls.push(call);
    return answer(call);
  });
  const baseUrl = `${url}/v1`;
  return { calls, received, close, baseUrl, config: { model: 'fake-model', baseUrl } };
}

export interface ShownSignal {
  title?: string;
  url?: string;
  repo?: string;
  content?: string;
}

/** The signals in an analysis call. */
export function signalsIn({ data }: LlmCall): ShownSignal[] {
  return Object.values(JSON.parse(data));
}

/** Answers analysis calls, giving each signal the ICP score that `scoreOf` says. */
export function scoring(scoreOf: (signal: ShownSignal) => number) {
  return ({ data }: LlmCall): Served => {
    const judged = Object.entries<ShownSignal>(JSON.parse(data)).map(([key, signal]) => {
      const icpScore = scoreOf(signal);
      const action = icpScore > 0 ? 'WATCH' : 'KILL';
      return [key, { brief: `About ${signal.title}`, techStackTags: ['Rust'], icpScore, revenuePotential: 0, action }];
    });
    return completion(Object.fromEntries(judged));
  };
}
