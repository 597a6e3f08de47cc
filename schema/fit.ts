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
      ? null extends (unknown extends View[Key] ? never : View[Key])
        ? `${Path}.${Key} may be null, which no schema carries: use undefined`
        : Faults<NonNullable<View[Key]>, NonNullable<Wire[Key]>, `${Path}.${Key}`>
      : `${Path}.${Key} is in the schema but not in the view`
    : `${Path}.${Key} is in the view but not in the schema`;
}[(keyof View | keyof Wire) & string];

// `schema({})` is typed as if it had every field.
type WireOf<Instance> = string extends keyof ToJSON<Instance> ? object : ToJSON<Instance>;

/** A sentence for each field in which a schema and a view differ; `never` if there is none. */
export type Misfits<Class, View, Path extends string> = Class extends new () => infer Instance
  ? `${Extract<Faults<NonNullable<View>, WireOf<Instance>, Path>, string>}`
  : never;
