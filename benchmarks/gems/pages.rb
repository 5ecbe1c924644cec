# Slim, Mustache and Erubi: compiles a page in each, and renders it for many teams.
require "erubi"
require "mustache"
require "slim"
require "zlib"

Member = Struct.new(:name, :role, :score, :active)
Team = Struct.new(:title, :members)

SLIM = <<~'PAGE'
  doctype html
  html
    head
      title = title
    body
      table#members
        - members.each_with_index do |member, index|
          tr class=(index.odd? ? "odd" : "even") data-role=member.role
            td: a href="/people/#{member.name.downcase}" = member.name
            td = format("%.1f", member.score)
            - if member.active
              td.active yes
            - else
              td no
PAGE
MUSTACHE = <<~PAGE
  <h1>{{title}}</h1>
  {{#members}}<li class="{{role}}">{{name}}: {{score}}{{^active}} (away){{/active}}</li>
  {{/members}}
PAGE
ERUBI = <<~PAGE
  <h1><%= title %></h1>
  <% members.group_by(&:role).each do |role, group| %>
    <h2><%= role.capitalize %> (<%= group.sum(&:score).round(2) %>)</h2>
    <% group.each do |member| %><p title="<%= member.name %>"><%= member.name.center(20) %></p><% end %>
  <% end %>
PAGE

def team(number)
  names = ["Ann <A>", "Bo & Co", "Chloé", 'Dee "D"', "Eve"]
  Team.new("Team #{number}", Array.new(20) { Member.new("#{names[_1 % 5]}#{_1}", %w[lead dev ops][_1 % 3], (number + _1) / 8.0, _1 % 4 > 0) })
end

sum = 0
30.times do |version|
  slim = Slim::Template.new { "#{SLIM}    footer #{version}\n" }
  mustache = Mustache.new.tap { _1.template = "#{MUSTACHE}#{version}" }
  Team.class_eval "def page#{version} = (#{Erubi::Engine.new(ERUBI, escape: true).src})"
  150.times do |number|
    team = team(number)
    sum = Zlib.crc32(slim.render(team) + mustache.render(team.to_h) + team.public_send("page#{version}"), sum)
  end
end
puts sum
