import type { ToJSON } from "@colyseus/schema";

type Faults<View, Wire, Path extends string> = Wire extends readonly (infer WireItem)[]
  ? View extends readonly (infer ViewItem)[]
    ? Faults<ViewItem, WireItem, `${Path}[]`>
    : `${Path} is an array in the schema only`
  : Wire extends object
    ? string extends keyof Wire
      ? Faults<NonNullable<View[keyof View]>, Wire[keyof Wire], `${Path}[key]`>
      : FieldFaults<View, Wire, Path>
    : [View] extends [Wire extends boolean ? boolean : Wire]
      ? never
      : `${Path} has another type in the schema`;

type FieldFaults<View, Wire, Path extends string> = {
  [Key in (keyof View | keyof Wire) & string]: Key extends keyof Wire
    ? Key extends keyof View
      ? Faults<NonNullable<View[Key]>, NonNullable<Wire[Key]>, `${Path}.${Key}`>
      : `${Path}.${Key} is in the schema but not in the view`
    : `${Path}.${Key} is in the view but not in the schema`;
}[(keyof View | keyof Wire) & string];

type Verdict<Fault extends string> = [Fault] extends [never] ? unknown : { mismatch: `${Fault}` };

/** `unknown` if the schema has exactly the view's fields; otherwise a type that names the fault. */
export type Carries<Class, View, Path extends string> = Class extends new () => infer Instance
  ? Verdict<Extract<Faults<NonNullable<View>, ToJSON<Instance>, Path>, string>>
  : never;
