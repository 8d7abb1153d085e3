import type { Answer, Catalogue, Fault, Progress, State } from "./protocol";

const RETRY_MS = 700;
const CANCELLED: Fault = { message: "cancelled", isCancelled: true };

export interface Listener {
  onCatalogue(catalogue: Catalogue): void;
  onState(state: State): void;
  onClose(): void;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Waiting extends CallOptions {
  resolve: (answer: Answer<never>) => void;
  reject: (fault: Fault) => void;
}

/** The websocket. It connects again until the server is back. */
export class Link {
  private socket!: WebSocket;
  private waiting = new Map<number, Waiting>();
  private lastId = 0;

  constructor(private listener: Listener) {
    this.connect();
  }

  private connect(): void {
    this.socket = new WebSocket(`ws://${location.host}${location.pathname.replace(/[^/]*$/, "socket")}`);
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }) => this.receive(data);
    this.socket.onclose = () => {
      this.listener.onClose();
      this.waiting.forEach((_, id) => this.take(id)?.reject(CANCELLED));
      setTimeout(() => this.connect(), RETRY_MS);
    };
  }

  private take(id: number): Waiting | undefined {
    const waiting = this.waiting.get(id);
    this.waiting.delete(id);
    return waiting;
  }

  private receive(data: ArrayBuffer): void {
    const length = new DataView(data).getUint32(0, true);
    const head = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
    if (head.catalogue) this.listener.onCatalogue(head.catalogue);
    else if (head.state) this.listener.onState(head.state);
    else if (head.progress) this.waiting.get(head.id)?.onProgress?.(head.progress);
    else if (head.fault) this.take(head.id)?.reject(head.fault);
    else this.take(head.id)?.resolve({ head: head.answer as never, bytes: new Uint8Array(data, 4 + length) });
  }

  private send(text: string): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(text);
  }

  /** It rejects with a `Fault`, which is a cancelled one if there is no server. */
  call<Head = null>(call: string, fields: object = {}, options: CallOptions = {}): Promise<Answer<Head>> {
    const id = ++this.lastId;
    const cancel = (): void => {
      this.take(id)?.reject(CANCELLED);
      this.send(JSON.stringify({ id, call: "cancel" }));
    };
    return new Promise<Answer<Head>>((resolve, reject) => {
      if (options.signal?.aborted || this.socket.readyState !== WebSocket.OPEN) return reject(CANCELLED);
      this.waiting.set(id, { ...options, resolve, reject });
      options.signal?.addEventListener("abort", cancel);
      this.send(JSON.stringify({ id, call, ...fields }));
    }).finally(() => options.signal?.removeEventListener("abort", cancel));
  }
}
