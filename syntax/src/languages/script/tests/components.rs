//! Svelte, Vue and Astro: their scripts, and what their templates use.

use expect_test::expect;

use crate::check_calls;

#[test]
fn svelte() {
    check_calls(
        r#"
//- src/lib/cart.ts
export function total() {}
//- src/lib/Badge/index.svelte
<b>new</b>
//- src/routes/+page.svelte
<script lang="ts">
  import { total } from '$lib/cart';
  import Badge from '$lib/Badge/index.svelte';
  function pay(): void { total(); }
</script>
<!-- <Missing /> {absent()} -->
{#each items as item}<Badge />{/each}
<button on:click={() => pay()}>{total()}</button>
"#,
        expect![[r#"
            src/routes/+page.svelte:+page calls src/lib/Badge/index.svelte:Badge
            src/routes/+page.svelte:+page calls src/lib/cart.ts:total
            src/routes/+page.svelte:+page calls src/routes/+page.svelte:pay
            src/routes/+page.svelte:pay calls src/lib/cart.ts:total
        "#]],
    );
}

#[test]
fn vue() {
    check_calls(
        r#"
//- src/store.ts
import { defineStore } from 'pinia';
export const useCart = defineStore('cart', () => { function clear() {} return { clear }; });
//- src/PriceTag.vue
<template><i /></template>
//- src/App.vue
<template><price-tag @click="reset()" /></template>
<script setup lang="ts">
import PriceTag from '@/PriceTag.vue';
import { useCart } from './store';
const cart = useCart();
function reset() { cart.clear(); }
</script>
"#,
        expect![[r#"
            src/App.vue:App calls src/App.vue:reset
            src/App.vue:App calls src/PriceTag.vue:PriceTag
            src/App.vue:cart calls src/store.ts:useCart
            src/App.vue:reset calls src/store.ts:useCart.clear ?
        "#]],
    );
}

#[test]
fn astro() {
    check_calls(
        r#"
//- src/Card.astro
<slot />
//- src/posts.ts
export function latest() {}
export function dated() {}
//- src/pages/about.astro
---
import Card from '../Card.astro';
import { latest, dated } from '../posts';
const posts = latest();
---
<Card title={dated()} />
"#,
        expect![[r#"
            src/pages/about.astro:about calls src/Card.astro:Card
            src/pages/about.astro:about calls src/posts.ts:dated
            src/pages/about.astro:posts calls src/posts.ts:latest
        "#]],
    );
}
