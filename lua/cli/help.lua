return {install = function() end}
