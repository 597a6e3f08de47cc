import { Component, createElement, createRef, type HTMLAttributes, type ReactNode } from "react";
import type { Rules } from "../rules/contract.ts";
import type { ShownMatch } from "./view/match.ts";
import { piece, type Drawn, type Piece } from "./view/pieces/piece.ts";
import { createPieces, type Pieces as Living } from "./view/pieces/pieces.ts";

/** As an element's `ref`, this makes it a piece. It is no hook, so a loop may call it. */
export function pieceRef(description: Piece): (element: Drawn | null) => void {
  let held: Drawn | null = null;
  return (element) => {
    if (held) piece(held, {});
    held = element && piece(element, description);
  };
}

interface Props<R extends Rules> extends HTMLAttributes<HTMLDivElement> {
  match: ShownMatch<R>;
  onRefusal(refusal: string): void;
}

type Play = () => Promise<void>;

/**
 * A `div` whose pieces glide whenever it is rendered again. It is a class since no hook runs just
 * before React changes the page.
 */
export class Pieces<R extends Rules> extends Component<Props<R>> {
  readonly #root = createRef<HTMLDivElement>();
  #pieces!: Living;
  #landing = Promise.resolve();

  /** Resolves once the pieces of the last rendering have landed. */
  settled(): Promise<void> {
    return this.#landing;
  }

  override componentDidMount(): void {
    this.#pieces = createPieces(this.#root.current!, this.props.match, (refusal) =>
      this.props.onRefusal(refusal),
    );
  }

  override getSnapshotBeforeUpdate({ match }: Props<R>): Play | null {
    return match === this.props.match ? this.#pieces.measure() : null;
  }

  override componentDidUpdate(_props: Props<R>, _state: unknown, play: Play | null): void {
    if (play) return void (this.#landing = play());
    this.#pieces.destroy();
    this.componentDidMount();
  }

  override componentWillUnmount(): void {
    this.#pieces.destroy();
  }

  override render(): ReactNode {
    const { match: _match, onRefusal: _onRefusal, ...attributes } = this.props;
    return createElement("div", { ...attributes, ref: this.#root });
  }
}
