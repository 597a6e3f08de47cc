import { hashData } from "../../../../rules/fairness.ts";
import { Machine } from "../../../../rules/machine.ts";
import type { Journal } from "../../../../rules/replay/player.ts";
import { rules } from "../../../../games/wolf/rules/rules.ts";

export function finalHash({ header, entries }: Journal) {
  const machine = new Machine(rules, header);
  machine.replay(entries);
  return hashData(machine.state.world);
}
