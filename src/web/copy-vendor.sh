#!/usr/bin/env bash
# Copies the bundles that the binary embeds from the packages that package.json pins, with their licences.
set -euo pipefail
cd "$(dirname "$0")/node_modules"
cp chart.js/dist/chart.umd.min.js @dagrejs/dagre/dist/dagre.min.js @highlightjs/cdn-assets/highlight.min.js ../vendor/
# Chart.js has @kurkle/color inside its bundle, and dagre has graphlib.
tail -n +1 {chart.js,@kurkle/color,@dagrejs/dagre,@dagrejs/graphlib,@highlightjs/cdn-assets}/LICENSE* > ../vendor/LICENSES.txt
