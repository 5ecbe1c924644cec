# GraphQL: parses, validates and runs queries against a small schema.
require "ostruct"
require "graphql"
require "json"
require "zlib"

Author = Struct.new(:id, :name, :books)
Book = Struct.new(:id, :title, :year, :genre, :author)
AUTHORS = Array.new(30) do |id|
  Author.new(id, "Author #{id}").tap do |author|
    author.books = Array.new(6) { Book.new(id * 6 + _1, "Book #{_1} of #{id}", 1980 + id + _1, %w[NOVEL POETRY ESSAY][_1 % 3], author) }
  end
end

class GenreType < GraphQL::Schema::Enum
  %w[NOVEL POETRY ESSAY].each { value _1 }
end

class BookType < GraphQL::Schema::Object
  field :id, ID, null: false
  field :title, String, null: false
  field :year, Integer, null: false
  field :genre, GenreType, null: false
  field :author, "AuthorType", null: false
end

class AuthorType < GraphQL::Schema::Object
  field :id, ID, null: false
  field :name, String, null: false
  field(:books, [BookType], null: false) { argument :since, Integer, required: false }

  def books(since: 0) = object.books.select { _1.year >= since }
end

class QueryType < GraphQL::Schema::Object
  field(:authors, [AuthorType], null: false) { argument :first, Integer, required: true }

  def authors(first:) = AUTHORS.first(first)
end

class LibrarySchema < GraphQL::Schema
  query QueryType
end

QUERY = <<~TEXT
  query Shelf($first: Int!, $since: Int, $full: Boolean!) {
    authors(first: $first) { id name recent: books(since: $since) { ...Cover year @include(if: $full) } }
  }
  fragment Cover on Book { id title genre author { name } }
TEXT

sum = 0
260.times do |index|
  query = index % 20 == 19 ? QUERY.sub("genre", "price") : QUERY
  result = LibrarySchema.execute(query, variables: { "first" => 4 + index % 12, "since" => 1980 + index % 9, "full" => index.even? })
  sum = Zlib.crc32(JSON.generate(result.to_h), sum)
end
puts sum
