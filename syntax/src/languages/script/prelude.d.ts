// What the resolver knows of JavaScript's library: only how containers and wrappers pass our own values along.

export class Iterable<T, R = never> {
  __element__: T
  next(): IteratorResult<T, R>
  [Symbol.iterator](): Iterable<T, R>
  forEach(visit: (value: T) => void): void
}
export interface IteratorResult<T, R = never> {
  value: T
  __returned__: R
}
export type Iterator<T, R = never> = Iterable<T, R>
export type IterableIterator<T> = Iterable<T>
export type Generator<T, R = never> = Iterable<T, R>
export type AsyncIterable<T> = Iterable<T>
export type AsyncIterator<T> = Iterable<T>
export type AsyncIterableIterator<T> = Iterable<T>
export type AsyncGenerator<T, R = never> = Iterable<T, R>

export class Array<T> extends Iterable<T> {
  static from<T, R = T>(items: Iterable<T>, map?: (value: T) => R): R[]
  static isArray(value: unknown): value is unknown[]
  [index: number]: T
  at(index: number): T
  pop(): T
  shift(): T
  push(...items: T[]): number
  unshift(...items: T[]): number
  find(test: (value: T) => unknown): T
  findLast(test: (value: T) => unknown): T
  findIndex(test: (value: T) => unknown): number
  some(test: (value: T) => unknown): boolean
  every(test: (value: T) => unknown): boolean
  filter(test: (value: T) => unknown): T[]
  map<R>(map: (value: T) => R): R[]
  flatMap<R>(map: (value: T) => R[]): R[]
  reduce<R = T>(step: (sum: R, value: T) => unknown, first?: R): R
  reduceRight<R = T>(step: (sum: R, value: T) => unknown, first?: R): R
  sort(order?: (a: T, b: T) => number): T[]
  toSorted(order?: (a: T, b: T) => number): T[]
  slice(): T[]
  splice(): T[]
  concat(): T[]
  reverse(): T[]
  toReversed(): T[]
  values(): Iterable<T>
  entries(): Iterable<[number, T]>
}
export type ReadonlyArray<T> = Array<T>
export type ArrayLike<T> = Array<T>

export class Set<T> extends Iterable<T> {
  constructor(items?: Iterable<T>)
  add(value: T): this
  keys(): Iterable<T>
  values(): Iterable<T>
}
export type ReadonlySet<T> = Set<T>

export class Map<K, V> extends Iterable<[K, V]> {
  constructor(items?: Iterable<[K, V]>)
  get(key: K): V
  set(key: K, value: V): this
  forEach(visit: (value: V, key: K) => void): void
  keys(): Iterable<K>
  values(): Iterable<V>
  entries(): Iterable<[K, V]>
}
export class WeakMap<K, V> extends Map<K, V> {}
export type ReadonlyMap<K, V> = Map<K, V>

export class WeakRef<T> {
  constructor(target: T)
  deref(): T
}

export class Promise<T> {
  constructor(run: (resolve: (value: T) => void, reject: (error: unknown) => void) => void)
  static resolve<T>(value: Promise<T> | T): Promise<T>
  static all<T>(values: Iterable<Promise<T> | T>): Promise<T[]>
  static race<T>(values: Iterable<Promise<T> | T>): Promise<T>
  __awaited__: T
  then<R>(next: (value: T) => Promise<R> | R): Promise<R>
  catch(): Promise<T>
  finally(): Promise<T>
}
export type PromiseLike<T> = Promise<T>

export class Object {
  static assign<A, B, C = never>(a: A, b: B, c?: C): A & B & C
  static create<T>(prototype: T): T
  static freeze<T>(value: T): T
  static seal<T>(value: T): T
  static values<T>(record: Record<string, T>): T[]
  static entries<T>(record: Record<string, T>): [string, T][]
}

export class Proxy {
  static __construct__<T>(target: T): T
}

export interface Record<K, V> {
  [key: string]: V
}
export type Partial<T> = T
export type Required<T> = T
export type Readonly<T> = T
export type NonNullable<T> = T
export type NoInfer<T> = T
export type Pick<T> = T
export type Omit<T> = T
export type Exclude<T> = T
export type Extract<T> = T

// React's hooks. An import of "react" resolves to this file.
export function useRef<T>(first?: T): { current: T }
export function useState<T>(first?: (() => T) | T): [T, Outside]
export function useMemo<T>(make: () => T): T
export function useCallback<T>(callback: T): T
export function memo<T>(component: T): T
interface Provided<T> {}
export function createContext<T>(value?: T): Provided<T>
export function useContext<T>(context: Provided<T>): T
export default { useRef, useState, useMemo, useCallback, memo, createContext, useContext, ...outside }

// Vue's and Pinia's wrappers, likewise.
export function ref<T>(first?: T): { value: T }
export function shallowRef<T>(first?: T): { value: T }
export function computed<T>(make: () => T): { value: T }
export function reactive<T>(state: T): T
export function defineStore<T>(id: string, setup: (() => T) | { actions: T }): () => T

// Zustand's stores, Redux Toolkit's slices and Angular's injection, likewise.
interface BoundStore<T> {
  <R>(select: (state: T) => R): R
  (): T
  getState(): T
}
export function create<T>(make: (set: Outside, get: () => T) => T): BoundStore<T>
export function create<T>(): (make: (set: Outside, get: () => T) => T) => BoundStore<T>
export function createSlice<T>(options: { reducers: T }): { actions: T }
export function inject<T>(token: new () => T): T

// Methods of the platform's other types. A call of such a name on an unknown value is not guessed to be ours.
interface Common {
  has; delete; clear; join; includes; indexOf; lastIndexOf; fill; flat; call; apply; bind; toString; valueOf; toJSON
  split; trim; replace; replaceAll; match; matchAll; test; exec; search; startsWith; endsWith; substring; substr; repeat
  charAt; charCodeAt; toLowerCase; toUpperCase; padStart; padEnd; toFixed; getTime; toISOString; hasOwnProperty; now
  on; once; off; emit; addListener; removeListener; addEventListener; removeEventListener; dispatchEvent; pipe; destroy
  read; write; end; close; open; send; abort; cancel; json; text; parse; stringify; log; warn; error; info; debug
  append; appendChild; remove; removeChild; focus; blur; click; querySelector; getAttribute; setAttribute; contains
  postMessage; setTimeout; getItem; setItem; removeItem; getContext; createElement; getElementById; getReader; toBlob
  readFile; writeFile; readFileSync; writeFileSync; setHeader; getHeader; toArray; isArray; getTracks; scrollTo
  preventDefault; stopPropagation; return; throw; start; stop; reject; encode; decode; update; digest; listen; use
}
