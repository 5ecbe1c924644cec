# autoload: Internal::Library_racc__cparse

module Internal
  # One run of a parser's LALR tables. It recovers from errors as CRuby's extension does, which Racc's own Ruby loop
  # does not: that one reports an error again after `yyerror`, and may never finish.
  class RaccAutomaton
    END_TOKEN = 0
    ERROR_TOKEN = 1
    RECOVERY_SHIFTS = 3 # before another error is reported
    JUMP_ERROR = 1
    JUMP_ACCEPT = 2

    def initialize(parser, tables)
      @parser = parser
      @actions, @action_checks, @default_actions, @action_rows, @gotos, @goto_checks, @default_gotos, @goto_rows,
        @first_nonterminal, @rules, @token_numbers, @accept, reduce_count, @passes_result = tables
      @error = -reduce_count
      @states = [@state = 0]
      @values = []
      @wants_token = true
      self.recovery = 0
      Primitive.ivar_set(parser, :@vstack, @values)
    end

    def pull
      @pulls = true
      run
      @result
    end

    def push_from(lexer, method)
      run
      lexer.__send__(method) do |*token|
        raise ArgumentError, "extra token after EndOfToken" if @is_finished

        take(token.size == 1 ? token[0] : token, "yield")
        run
        break if @has_failed
      end
      @is_finished ? @result : raise(ArgumentError, "#{method}() is finished before EndOfToken")
    end

    private

    # `yyerrok` writes it too.
    def recovery = Primitive.ivar_get(@parser, :@racc_error_status)

    def recovery=(count)
      Primitive.ivar_set(@parser, :@racc_error_status, count)
    end

    # `yyerror` and `yyaccept` throw. One `catch` serves all the actions up to the next throw.
    def run
      while (jump = Kernel.catch(:racc_jump) { advance })
        Kernel.throw(:racc_jump, jump) unless @is_in_action
        @is_in_action = false
        jump == JUMP_ACCEPT ? finish(@values[0]) : @must_recover = true
      end
    end

    # Goes on until the end, or until a token has to be pushed.
    def advance
      recover if @must_recover
      until @is_finished
        if @wants_token && @action_rows[@state] && @token != END_TOKEN
          return unless @pulls

          take(@parser.__send__(:next_token), "next_token")
        end
        perform(action_for(@token) || @default_actions[@state])
      end
    end

    def take(pair, origin)
      pair = [false, +"$"] if Primitive.nil?(pair)
      raise TypeError, "#{origin}() returned #{Convert.class_name(pair)} (expected Array)" unless Primitive.array?(pair)
      raise ArgumentError, "#{origin}() returned wrong size of array (#{pair.size} for 2)" unless pair.size == 2

      @token = @token_numbers[pair[0]] || ERROR_TOKEN
      @value = pair[1]
      @wants_token = false
    end

    def action_for(token)
      row = @action_rows[@state] or return
      index = row + token
      @actions[index] if index >= 0 && @action_checks[index] == @state
    end

    def perform(action)
      if action == @accept
        finish(@values[0])
      elsif action > 0
        self.recovery -= 1 if recovery > 0
        shift(action, @value)
        @wants_token = true
      elsif action == @error
        @parser.__send__(:on_error, @token, @value, @values) if recovery == 0
        recover
      else
        reduce(-3 * action)
      end
    end

    def shift(state, value)
      @values << value
      @states << (@state = state)
    end

    def reduce(rule)
      length = @rules[rule]
      method = @rules[rule + 2]
      values = @values.pop(length)
      @states.pop while (length -= 1) >= 0
      result = method == :_reduce_none ? values[0] : run_action(method, values)
      shift(goto_for(@rules[rule + 1] - @first_nonterminal, @states[-1]), result)
    end

    def run_action(method, values)
      @is_in_action = true
      result = @passes_result ? @parser.__send__(method, values, @values, values[0]) : @parser.__send__(method, values, @values)
      @is_in_action = false
      result
    end

    def goto_for(nonterminal, state)
      index = @goto_rows[nonterminal]
      found = @gotos[index] if index && (index += state) >= 0 && @goto_checks[index] == nonterminal
      found || @default_gotos[nonterminal]
    end

    # Pops states until one takes the error token. A token that fails again at once is dropped.
    def recover
      @must_recover = false
      if recovery == RECOVERY_SHIFTS
        return give_up if @token == END_TOKEN

        @wants_token = true
      end
      self.recovery = RECOVERY_SHIFTS
      until (action = action_for(ERROR_TOKEN))
        return give_up if @states.size <= 1

        @states.pop
        @values.pop
        @state = @states[-1]
      end
      action > 0 && action < @accept ? shift(action, @value) : perform(action)
    end

    def give_up = @is_finished = @has_failed = true

    def finish(result)
      @result = result
      @is_finished = true
    end
  end
end

module Racc
  class Parser
    Racc_Runtime_Core_Version_C = "1.8.1"

    private

    # Racc's own loop prints the trace that @yydebug asks for.
    def _racc_do_parse_c(tables, debugs)
      @yydebug ? _racc_do_parse_rb(tables, debugs) : RaccAutomaton.new(self, tables).pull
    end

    def _racc_yyparse_c(lexer, method, tables, debugs)
      @yydebug ? _racc_yyparse_rb(lexer, method, tables, debugs) : RaccAutomaton.new(self, tables).push_from(lexer, method)
    end
  end
end
