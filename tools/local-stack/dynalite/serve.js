// Serves dynalite on a free loopback port, prints the port, and exits when its standard input
// closes, which happens however the parent dies. Usage: node serve.js [DIRECTORY]
const { promisify } = require('node:util')
const dynalite = require('dynalite')
const db = require('dynalite/db')

const path = process.argv[2]

// dynalite writes an item and its index rows separately, so a kill can leave them out of step.
async function rebuildIndexes () {
  const store = db.create({ path })
  const under = prefix => ({ gte: prefix, lt: prefix + '\xFF' })
  await store.db.clear(under('index-'))
  for await (const table of store.db.values(under('table~'))) {
    for await (const item of store.db.values(under(`item-${table.TableName}~`))) {
      await promisify(db.updateIndexes)(store, table, null, item)
    }
  }
  await store.db.close()
}

async function main () {
  process.stdin.on('close', () => process.exit()).resume()
  if (path) await rebuildIndexes()
  const server = dynalite({ path, createTableMs: 0, deleteTableMs: 0 })
  server.keepAliveTimeout = 60_000
  server.listen(0, '127.0.0.1', () => console.log(server.address().port))
}

main()
