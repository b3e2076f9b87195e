import type Anthropic from '@anthropic-ai/sdk';
import * as vscode from 'vscode';
import { ModelError, type Model, type Reply, type StreamEvent } from '../../agent/model/model';
import { plainRequest } from '../../agent/model/plain';
import { plainModel, type ModelInfo } from '../../protocol/models';
import { isObject } from '../../protocol/values';
import { messageOf } from '../../protocol/wording';
import { unlessAborted } from '../../workspace/waiting';

type Block = Anthropic.ContentBlockParam;
type Part = vscode.LanguageModelInputPart;

/** VS Code reports no usage, and counting through it would cost a call for each message. */
const CHARACTERS_PER_TOKEN = 3.5;
const IMAGE_TOKENS = 1600;

const idOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

export async function listEditorModels(): Promise<ModelInfo[]> {
  const chats = await vscode.lm.selectChatModels();
  if (chats.length === 0)
    throw new ModelError('VS Code has no language model. Sign in to GitHub Copilot, or add a model.', 'credentials');
  return chats.map((chat) => ({ ...plainModel(idOf(chat), chat.maxInputTokens), name: chat.name, note: chat.vendor }));
}

/** The models that other extensions give to VS Code. */
export const editorModel: Model = {
  async stream(request, signal, onEvent) {
    const { model, system, tools, messages } = plainRequest(request, 'VS Code’s model');
    const chat = (await vscode.lm.selectChatModels()).find((each) => idOf(each) === model);
    if (!chat) throw new ModelError(`VS Code has no model ${model}. Pick another.`, 'rejected');
    // The API has no system role.
    const sent = [vscode.LanguageModelChatMessage.User(system), ...messages.map(messageFrom)];
    const declared = (tools as Anthropic.Tool[]).map(({ name, description = '', input_schema: inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    const cancellation = new vscode.CancellationTokenSource();
    const cancel = (): void => cancellation.cancel();
    signal.addEventListener('abort', cancel);
    try {
      signal.throwIfAborted();
      const options = { tools: declared, justification: 'Redline answers your messages with this model.' };
      const response = chat.sendRequest(sent, options, cancellation.token);
      // Stop does not wait for a provider that ignores the token.
      const reply = await unlessAborted(gather(response, signal, onEvent), signal);
      if (!reply) throw signal.reason;
      const [input, output] = [tokensIn([system, tools, messages]), tokensIn(reply.content)];
      return { ...reply, usage: { input, output, cacheRead: 0, cacheWrite: 0, costUsd: 0 } };
    } catch (error) {
      signal.throwIfAborted();
      const isTooLong = /token limit|too long|context (length|window)/i.test(messageOf(error));
      const fault = isTooLong ? ({ kind: 'length' } as const) : undefined;
      throw new ModelError(`${chat.name} did not answer: ${messageOf(error)}`, 'rejected', undefined, fault);
    } finally {
      signal.removeEventListener('abort', cancel);
      cancellation.dispose();
    }
  },
};

async function gather(
  response: Thenable<vscode.LanguageModelChatResponse>,
  signal: AbortSignal,
  onEvent: (event: StreamEvent) => void,
): Promise<Omit<Reply, 'usage'>> {
  const blocks: Block[] = [];
  const malformedCalls: string[] = [];
  for await (const part of (await response).stream) {
    signal.throwIfAborted();
    if (part instanceof vscode.LanguageModelTextPart) {
      const last = blocks.at(-1);
      if (last?.type === 'text') last.text += part.value;
      else blocks.push({ type: 'text', text: part.value });
      onEvent({ type: 'text', index: blocks.length - 1, text: part.value });
    } else if (part instanceof vscode.LanguageModelToolCallPart) {
      const { callId: id, name, input } = part;
      if (!isObject(input)) malformedCalls.push(id);
      blocks.push({ type: 'tool_use', id, name, input: isObject(input) ? input : {} });
      onEvent({ type: 'call', index: blocks.length - 1, id, name });
    }
  }
  const content = blocks.filter((block) => block.type !== 'text' || block.text.trim());
  const stopReason = content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn';
  return { content, stopReason, malformedCalls };
}

function messageFrom({ role, content }: Anthropic.MessageParam): vscode.LanguageModelChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  return new vscode.LanguageModelChatMessage(role === 'assistant' ? Assistant : User, partsOf(content));
}

function partsOf(content: string | Block[]): Part[] {
  if (typeof content === 'string') return [new vscode.LanguageModelTextPart(content)];
  return content.flatMap((block): Part | Part[] => {
    if (block.type === 'text') return partsOf(block.text);
    if (block.type === 'image' && block.source.type === 'base64')
      return vscode.LanguageModelDataPart.image(Buffer.from(block.source.data, 'base64'), block.source.media_type);
    if (block.type === 'tool_use')
      return new vscode.LanguageModelToolCallPart(block.id, block.name, block.input as object);
    if (block.type !== 'tool_result') return [];
    const result = partsOf((block.content ?? '') as string | Block[]);
    return new vscode.LanguageModelToolResultPart(block.tool_use_id, [
      ...(block.is_error ? partsOf('Error: ') : []),
      ...result,
    ]);
  });
}

function tokensIn(value: unknown): number {
  let images = 0;
  const json = JSON.stringify(value, (_, part: unknown) => (isObject(part) && part.type === 'image' ? ++images : part));
  return Math.ceil(json.length / CHARACTERS_PER_TOKEN) + images * IMAGE_TOKENS;
}
