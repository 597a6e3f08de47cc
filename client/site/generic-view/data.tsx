import type { VNode } from "preact";
import { isRecord } from "../../../rules/data.ts";
import type { ShownMatch } from "../../view/match.ts";
import { awaitedSeats, SeatToken } from "../match/seats.tsx";
import { inWords, isBySeat, isPlain, isSeat, keyInWords } from "./words.ts";

const MAX_ITEMS_SHOWN = 500;

interface Props {
  match: ShownMatch;
  data: unknown;
  /** The key that the data has in its object. */
  name?: string;
}

function Player({ match, seat }: { match: ShownMatch; seat: number }): VNode {
  return (
    <span class="player">
      <SeatToken seat={seat} />
      <bdi>{match.seats[seat].name}</bdi>
    </span>
  );
}

/** Lists that have an item for each seat, side by side. */
function BySeat({ match, lists }: { match: ShownMatch; lists: [string, unknown[]][] }): VNode {
  const columns = lists.flatMap(([name, items]): [string, unknown[]][] => {
    if (!items.every(isRecord)) return [[name, items]];
    const keys = new Set(items.flatMap((item) => Object.keys(item)));
    return [...keys].map((key) => [key, items.map((item) => item[key])]);
  });
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">Player</th>
          {columns.map(([name]) => (
            <th scope="col">{keyInWords(name)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {match.seats.map(({ out }, seat) => (
          <tr aria-current={awaitedSeats(match).includes(seat)} data-out={out || undefined}>
            <th scope="row">
              <Player match={match} seat={seat} />
            </th>
            {columns.map(([name, items]) => (
              <td>
                <Data match={match} name={name} data={items[seat]} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Fields({ match, data }: { match: ShownMatch; data: object }): VNode {
  const entries = Object.entries(data).filter(([, value]) => value !== undefined);
  const lists = entries.filter(([key, value]) => isBySeat(key, value, match.seats.length));
  const others = entries.filter((entry) => !lists.includes(entry));
  return (
    <>
      {lists.length > 0 && <BySeat match={match} lists={lists} />}
      {others.length > 0 && (
        <dl>
          {others.map(([key, value]) => (
            <div key={key} class={isPlain(value) ? undefined : "wide"}>
              <dt>{keyInWords(key)}</dt>
              <dd>
                <Data match={match} name={key} data={value} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}

/** Any plain data, laid out to be read. */
export function Data({ match, data, name = "" }: Props): VNode {
  if (isSeat(name, data, match.seats.length)) return <Player match={match} seat={data} />;
  if (isRecord(data)) return <Fields match={match} data={data} />;
  if (!Array.isArray(data)) return <span>{inWords(data)}</span>;
  if (data.length === 0) return <span class="hint">none</span>;
  return (
    <ol class={data.every(isPlain) ? "values" : "items"}>
      {data.slice(0, MAX_ITEMS_SHOWN).map((item) => (
        <li>
          <Data match={match} data={item} />
        </li>
      ))}
      {data.length > MAX_ITEMS_SHOWN && <li>and {data.length - MAX_ITEMS_SHOWN} more</li>}
    </ol>
  );
}
