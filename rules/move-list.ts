// The compiler widens a tag such as "bid" to `string` wherever it has no type to go by: in a
// `.map()` that is spread, filtered or kept in a variable. `moves` accepts such a field as it comes,
// and still rejects a literal that it can see to be wrong. `check` tries every listed move.

type Widened<Value> = Value extends string ? string : Value extends boolean ? boolean : Value;

/** The fields that have lost their literal type in any of the listed moves. */
type WideKeys<Listed> = Listed extends object
  ? {
      [Key in keyof Listed]-?: string extends Listed[Key]
        ? Key
        : boolean extends Listed[Key]
          ? Key
          : never;
    }[keyof Listed]
  : never;

type ItemOf<List> = List extends readonly (infer Item)[] ? Item : never;

type Loosened<Move, Keys> = Move extends object
  ? { [Key in keyof Move]: Key extends Keys ? Widened<Move[Key]> : Move[Key] }
  : Move;

/** What `moves` may return, where `Listed` is inferred from what it does return. */
export type MoveList<Move, Listed> = Listed &
  NoInfer<(Move | Loosened<Move, WideKeys<ItemOf<Listed>>>)[]>;
