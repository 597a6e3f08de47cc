import type { VNode } from "preact";
import { isRecord } from "../../../rules/data.ts";
import type { ShownMatch } from "../../view/match.ts";
import { awaitedSeats, SeatToken } from "../match/seats.tsx";
import { isBySeat, isSeat, type Path, type Seating } from "./seats.ts";
import { inWords, isPlain, keyInWords } from "./words.ts";

const MAX_ITEMS_SHOWN = 500;

interface Props {
  match: ShownMatch;
  seating: Seating;
  path: Path;
  data: unknown;
}

function Player({ match, seat }: { match: ShownMatch; seat: number }): VNode {
  return (
    <span class="player">
      <SeatToken seat={seat} />
      <bdi>{match.seats[seat].name}</bdi>
    </span>
  );
}

interface Column {
  title: string;
  cellOf(seat: number): Pick<Props, "path" | "data">;
}

/** One column for a list by seat, or one for each field where its items are objects. */
function columnsOf(path: Path, list: object): Column[] {
  const items = list as Record<number, Record<string, unknown> | undefined>;
  const given: unknown[] = Object.values(list);
  if (given.length === 0 || !given.every(isRecord)) {
    const title = keyInWords(`${path.at(-1)}`);
    return [{ title, cellOf: (seat) => ({ path: [...path, seat], data: items[seat] }) }];
  }
  return [...new Set(given.flatMap((item) => Object.keys(item)))].map((key) => ({
    title: keyInWords(key),
    cellOf: (seat) => ({ path: [...path, seat, key], data: items[seat]?.[key] }),
  }));
}

function BySeat({ match, seating, columns }: Props & { columns: Column[] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">Player</th>
          {columns.map(({ title }) => (
            <th scope="col">{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {match.seats.map(({ out }, seat) => (
          <tr aria-current={awaitedSeats(match).includes(seat)} data-out={out || undefined}>
            <th scope="row">
              <Player match={match} seat={seat} />
            </th>
            {columns.map(({ cellOf }) => (
              <td>
                <Data match={match} seating={seating} {...cellOf(seat)} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Fields(props: Props & { data: object }): VNode {
  const { seating, path, data } = props;
  const entries = Object.entries(data).filter(([, value]) => value !== undefined);
  const lists = entries.filter(([key, value]) => isBySeat(seating, [...path, key], value));
  const columns = lists.flatMap(([key, list]) => columnsOf([...path, key], list));
  const others = entries.filter((entry) => !lists.includes(entry));
  return (
    <>
      {lists.length > 0 && <BySeat {...props} columns={columns} />}
      {others.length > 0 && (
        <dl>
          {others.map(([key, value]) => (
            <div key={key} class={isPlain(value) ? undefined : "wide"}>
              <dt>{keyInWords(key)}</dt>
              <dd>
                <Data {...props} path={[...path, key]} data={value} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}

/** Any plain data, laid out to be read. */
export function Data(props: Props): VNode {
  const { match, seating, path, data } = props;
  if (isSeat(seating, path, data)) return <Player match={match} seat={data} />;
  if (isBySeat(seating, path, data))
    return <BySeat {...props} columns={columnsOf(path, data as object)} />;
  if (isRecord(data)) return <Fields {...props} data={data} />;
  if (!Array.isArray(data)) return <bdi>{inWords(data)}</bdi>;
  if (data.length === 0) return <span class="hint">none</span>;
  return (
    <ol class={data.every(isPlain) ? "values" : "items"}>
      {data.slice(0, MAX_ITEMS_SHOWN).map((item, index) => (
        <li>
          <Data {...props} path={[...path, index]} data={item} />
        </li>
      ))}
      {data.length > MAX_ITEMS_SHOWN && <li>and {data.length - MAX_ITEMS_SHOWN} more</li>}
    </ol>
  );
}
