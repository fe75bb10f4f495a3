#!/usr/bin/env bash
# Copies the bundles that the binary embeds from the packages that package.json pins, with their licences.
set -euo pipefail
cd "$(dirname "$0")/node_modules"
cp chart.js/dist/chart.umd.min.js cytoscape/dist/cytoscape.min.js cytoscape-dagre/dist/cytoscape-dagre.min.js \
    @highlightjs/cdn-assets/highlight.min.js ../vendor/
# The two scoped packages of Chart.js and of the layout are inside those bundles.
tail -n +1 {chart.js,@kurkle/color,cytoscape,cytoscape-dagre,@dagrejs/dagre,@highlightjs/cdn-assets}/LICENSE* > ../vendor/LICENSES.txt
