# Keeps notes in an SQLite database.
#
#   pyrope-ruby -S bundle install
#   pyrope build notes.rb
#   ./notes add "Buy milk"
#   ./notes find milk
require "bundler/setup"
require "sqlite3"

database = SQLite3::Database.new(ENV.fetch("NOTES", "notes.db"))
database.execute("CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, text TEXT NOT NULL)")

case ARGV
in ["add", text]
  database.execute("INSERT INTO notes (text) VALUES (?)", [text])
  puts "Added note #{database.last_insert_row_id}"
in ["find", word]
  database.execute("SELECT id, text FROM notes WHERE text LIKE ?", ["%#{word}%"]) { |id, text| puts "#{id}: #{text}" }
else
  abort "Usage: notes add TEXT | notes find WORD"
end
